#include <planlatch/link.h>
#include <planlatch/paths.h>

#include "support/cleanup.h"
#include "support/deadline.h"

#include <string.h>
#include <sys/stat.h>

#define RETRY_FIRST_MS 20
#define RETRY_EAGER_MS 500
#define RETRY_PATIENT_MS 5000
#define EAGER_PERIOD_MS 30000 /* the daemon's grace period */
#define PATIENCE_MAX_MS (24 * 60 * 60 * 1000)

struct planlatch_link {
    char *path, *method;
    json_t *params;
    struct planlatch_client *client; /* NULL while disconnected */
    struct stat dialled;             /* the socket file that `client` was connected through */
    int64_t opening_id;              /* 0 once the opening call has its reply */
    int64_t probe_id;                /* 0 unless a probe waits for its reply */
    int64_t give_up_at;              /* DEADLINE_NEVER for a link that keeps trying */
    int64_t retry_at, eager_until, heartbeat_at;
    int retry_ms;
    int heartbeat_ms; /* negative for none */
    bool up;
    bool is_first_probe; /* of its connection */
    bool gives_replies;
};

/* Calls are carried out in order, so the reply to a probe shows that the opening call was taken. */
static bool probe(struct planlatch_link *link, struct planlatch_error *error) {
    link->heartbeat_at = deadline_in(link->heartbeat_ms);
    link->probe_id = planlatch_client_send(link->client, "daemon.status", NULL, error);
    return link->probe_id != 0;
}

static bool dial(struct planlatch_link *link, struct planlatch_error *error) {
    if (stat(link->path, &link->dialled) < 0)
        link->dialled = (struct stat){0};
    link->client = planlatch_client_connect(link->path, error);
    if (!link->client)
        return false;
    link->opening_id =
        planlatch_client_send(link->client, link->method, json_incref(link->params), error);
    link->is_first_probe = true;
    return link->opening_id && probe(link, error);
}

static void retry_eagerly(struct planlatch_link *link) {
    link->retry_ms = RETRY_FIRST_MS;
    link->eager_until = deadline_in(EAGER_PERIOD_MS);
}

static enum planlatch_link_event mark_lost(struct planlatch_link *link) {
    if (!link->up)
        return PLANLATCH_LINK_IDLE;
    link->up = false;
    retry_eagerly(link);
    return PLANLATCH_LINK_LOST;
}

static enum planlatch_link_event retry_later(struct planlatch_link *link) {
    planlatch_client_free(TAKE(link->client));
    enum planlatch_link_event event = mark_lost(link);
    link->retry_at = deadline_in(link->retry_ms);
    int longest = deadline_left(link->eager_until) ? RETRY_EAGER_MS : RETRY_PATIENT_MS;
    link->retry_ms = timeout_sooner(link->retry_ms * 2, longest);
    return event;
}

/* False only for a failure that another try would repeat, such as a call that is too long. */
static bool dial_or_retry_later(struct planlatch_link *link, struct planlatch_error *error) {
    struct planlatch_error cause;
    if (dial(link, &cause))
        return true;
    if (cause.code != PLANLATCH_ERROR_UNREACHABLE)
        return planlatch_fail(error, cause.code, "%s", cause.message);
    retry_later(link);
    return true;
}

static struct planlatch_link *open_until(int64_t give_up_at, const char *path, const char *method,
                                         json_t *params, struct planlatch_error *error) {
    struct planlatch_link *link = malloc(sizeof *link);
    char *method_copy = strdup(method);
    if (!link || !method_copy) {
        free(link);
        free(method_copy);
        json_decref(params);
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    *link = (struct planlatch_link){
        .path = planlatch_socket_path(path, error),
        .method = method_copy,
        .params = params,
        .give_up_at = give_up_at,
        .heartbeat_ms = -1,
    };
    retry_eagerly(link);
    if (!link->path ||
        !(give_up_at == DEADLINE_NEVER ? dial_or_retry_later(link, error) : dial(link, error)))
        planlatch_link_free(TAKE(link));
    return link;
}

struct planlatch_link *planlatch_link_open(const char *path, const char *method, json_t *params,
                                           int patience_ms, struct planlatch_error *error) {
    return open_until(deadline_in(patience_ms < 0 ? PATIENCE_MAX_MS : patience_ms), path, method,
                      params, error);
}

struct planlatch_link *planlatch_link_open_patient(const char *path, const char *method,
                                                   json_t *params, struct planlatch_error *error) {
    return open_until(DEADLINE_NEVER, path, method, params, error);
}

void planlatch_link_set_heartbeat(struct planlatch_link *link, int interval_ms) {
    link->heartbeat_ms = interval_ms > 0 ? interval_ms : -1;
    link->heartbeat_at = deadline_in(link->heartbeat_ms);
}

void planlatch_link_free(struct planlatch_link *link) {
    if (!link)
        return;
    planlatch_client_free(link->client);
    json_decref(link->params);
    free(link->method);
    free(link->path);
    free(link);
}

static void mark_taken(struct planlatch_link *link) {
    link->up = true;
    link->give_up_at = DEADLINE_NEVER;
}

static enum planlatch_link_event opening_replied(struct planlatch_link *link, const json_t *reply,
                                                 json_t **message, struct planlatch_error *error) {
    struct planlatch_error cause;
    link->opening_id = 0;
    *message = planlatch_reply_result(reply, &cause);
    if (*message) {
        mark_taken(link);
        return PLANLATCH_LINK_RESULT;
    }
    planlatch_fail(error, cause.code, "%s", cause.message);
    /* A full disk or a full daemon may pass, and a person may already be reading the plan. */
    const json_t *data = json_object_get(json_object_get(reply, "error"), "data");
    bool may_pass =
        (cause.code == PLANLATCH_ERROR_LIMIT || cause.code == PLANLATCH_ERROR_NOT_STORED) &&
        !json_is_true(json_object_get(data, "lasting"));
    return may_pass && link->give_up_at == DEADLINE_NEVER ? retry_later(link)
                                                          : PLANLATCH_LINK_FAILED;
}

/* A tunnel that died in silence keeps its connections open. Its successor binds a new socket. */
static bool socket_was_replaced(const struct planlatch_link *link) {
    struct stat now;
    return stat(link->path, &now) == 0 &&
           (now.st_dev != link->dialled.st_dev || now.st_ino != link->dialled.st_ino);
}

/* A silent connection is kept: the daemon would read a hang-up as the caller having gone. */
static enum planlatch_link_event keep_heartbeat(struct planlatch_link *link,
                                                struct planlatch_error *error) {
    if (deadline_left(link->heartbeat_at) != 0)
        return PLANLATCH_LINK_IDLE;
    if (!link->probe_id)
        return probe(link, error) ? PLANLATCH_LINK_IDLE : retry_later(link);
    link->heartbeat_at = deadline_in(link->heartbeat_ms);
    return socket_was_replaced(link) ? retry_later(link) : mark_lost(link);
}

static enum planlatch_link_event receive(struct planlatch_link *link, json_t **message,
                                         struct planlatch_error *error) {
    for (;;) {
        json_auto_t *received = NULL;
        if (!planlatch_client_receive(link->client, &received, 0, error))
            return retry_later(link);
        if (!received)
            return keep_heartbeat(link, error);
        link->heartbeat_at = deadline_in(link->heartbeat_ms);

        const json_t *id = json_object_get(received, "id");
        /* A null id is the daemon refusing a line, or the connection itself. */
        if (link->opening_id && (json_is_null(id) || json_integer_value(id) == link->opening_id))
            return opening_replied(link, received, message, error);
        if (link->probe_id && json_integer_value(id) == link->probe_id) {
            /* The probe after the opening call always counts, and a heartbeat only after LOST. */
            bool is_news = link->is_first_probe || !link->up;
            link->is_first_probe = false;
            link->probe_id = 0;
            mark_taken(link);
            if (is_news)
                return PLANLATCH_LINK_TAKEN;
        } else if (!id || link->gives_replies) {
            *message = TAKE(received);
            return id ? PLANLATCH_LINK_REPLY : PLANLATCH_LINK_NOTIFICATION;
        }
    }
}

enum planlatch_link_event planlatch_link_step(struct planlatch_link *link, json_t **message,
                                              struct planlatch_error *error) {
    *message = NULL;
    if (!link->client && deadline_left(link->retry_at) == 0 && !dial_or_retry_later(link, error))
        return PLANLATCH_LINK_FAILED;
    enum planlatch_link_event event =
        link->client ? receive(link, message, error) : PLANLATCH_LINK_IDLE;
    if (event == PLANLATCH_LINK_IDLE && deadline_left(link->give_up_at) == 0) {
        planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon at %s does not answer",
                       link->path);
        return PLANLATCH_LINK_FAILED;
    }
    return event;
}

struct pollfd planlatch_link_pollfd(const struct planlatch_link *link) {
    return link->client ? planlatch_client_pollfd(link->client) : (struct pollfd){.fd = -1};
}

int planlatch_link_timeout(const struct planlatch_link *link) {
    return timeout_sooner(deadline_left(link->give_up_at),
                          deadline_left(link->client ? link->heartbeat_at : link->retry_at));
}

const char *planlatch_link_path(const struct planlatch_link *link) {
    return link->path;
}

void planlatch_link_retry_now(struct planlatch_link *link) {
    retry_eagerly(link);
    link->retry_at = 0;
}

void planlatch_link_hang_up(struct planlatch_link *link) {
    link->up = false; /* so that the pauses grow if the caller hangs up each time */
    if (link->client)
        retry_later(link);
}

enum planlatch_link_event planlatch_link_wait(struct planlatch_link *link, json_t **message,
                                              struct planlatch_error *error) {
    enum planlatch_link_event event;
    while ((event = planlatch_link_step(link, message, error)) == PLANLATCH_LINK_IDLE) {
        struct pollfd ready = planlatch_link_pollfd(link);
        poll(&ready, 1, planlatch_link_timeout(link));
    }
    return event;
}

static bool fail_away(const struct planlatch_link *link, json_t *params,
                      struct planlatch_error *error) {
    json_decref(params);
    return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon at %s is away",
                          link->path);
}

json_t *planlatch_link_call(struct planlatch_link *link, const char *method, json_t *params,
                            int timeout_ms, struct planlatch_error *error) {
    if (link->client)
        return planlatch_client_call(link->client, method, params, timeout_ms, error);
    fail_away(link, params, error);
    return NULL;
}

int64_t planlatch_link_send(struct planlatch_link *link, const char *method, json_t *params,
                            struct planlatch_error *error) {
    link->gives_replies = true;
    return link->client ? planlatch_client_send(link->client, method, params, error)
                        : fail_away(link, params, error);
}

void planlatch_link_update(struct planlatch_link *link, json_t *params) {
    json_decref(link->params);
    link->params = params;
    int64_t id = link->client
                     ? planlatch_client_send(link->client, link->method, json_incref(params), NULL)
                     : 0;
    /* The daemon may yet refuse the params that these replace, and that must not end the link. */
    if (id && link->opening_id)
        link->opening_id = id;
}
