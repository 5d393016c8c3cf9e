#include <planlatch/link.h>
#include <planlatch/paths.h>

#include "support/cleanup.h"
#include "support/deadline.h"

#include <string.h>

#define RETRY_FIRST_MS 20
#define RETRY_EAGER_MS 500
#define RETRY_PATIENT_MS 5000
#define EAGER_PERIOD_MS 30000 /* the daemon's grace period */

struct planlatch_link {
    char *path, *method;
    json_t *params;
    struct planlatch_client *client; /* NULL while disconnected */
    int64_t opening_id, probe_id;
    int64_t give_up_at; /* DEADLINE_NEVER once the call has been taken */
    int64_t retry_at, eager_until;
    int retry_ms;
    bool up;
};

/* Calls are carried out in order, so the reply to the probe shows that the call was taken. */
static bool dial(struct planlatch_link *link, struct planlatch_error *error) {
    link->client = planlatch_client_connect(link->path, error);
    if (!link->client)
        return false;
    link->opening_id =
        planlatch_client_send(link->client, link->method, json_incref(link->params), error);
    if (link->opening_id)
        link->probe_id = planlatch_client_send(link->client, "daemon.status", NULL, error);
    return link->opening_id && link->probe_id;
}

struct planlatch_link *planlatch_link_open(const char *path, const char *method, json_t *params,
                                           int patience_ms, struct planlatch_error *error) {
    struct planlatch_link *link = calloc(1, sizeof *link);
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "out of memory");
    if (!link) {
        json_decref(params);
        return NULL;
    }
    link->params = params;
    link->method = strdup(method);
    link->path = planlatch_socket_path(path, error);
    link->retry_ms = RETRY_FIRST_MS;
    /* A daemon that cannot be reached in a day will not be; NEVER is kept to mean "taken". */
    link->give_up_at = deadline_in(patience_ms < 0 ? 24 * 60 * 60 * 1000 : patience_ms);
    if (!link->method || !link->path || !dial(link, error)) {
        planlatch_link_free(link);
        return NULL;
    }
    return link;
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

static enum planlatch_link_event retry_later(struct planlatch_link *link) {
    planlatch_client_free(TAKE(link->client));
    bool was_up = link->up;
    link->up = false;
    if (was_up) {
        link->retry_ms = RETRY_FIRST_MS;
        link->eager_until = deadline_in(EAGER_PERIOD_MS);
    }
    link->retry_at = deadline_in(link->retry_ms);
    int longest = deadline_left(link->eager_until) ? RETRY_EAGER_MS : RETRY_PATIENT_MS;
    link->retry_ms = timeout_sooner(link->retry_ms * 2, longest);
    return was_up ? PLANLATCH_LINK_LOST : PLANLATCH_LINK_IDLE;
}

static void mark_taken(struct planlatch_link *link) {
    link->up = true;
    link->give_up_at = DEADLINE_NEVER;
}

static enum planlatch_link_event opening_replied(struct planlatch_link *link, const json_t *reply,
                                                 json_t **message, struct planlatch_error *error) {
    struct planlatch_error cause;
    *message = planlatch_reply_result(reply, &cause);
    if (*message) {
        mark_taken(link);
        return PLANLATCH_LINK_RESULT;
    }
    planlatch_fail(error, cause.code, "%s", cause.message);
    /* A full disk or a full daemon may pass, and a person may already be reading the plan. */
    bool may_pass = cause.code == PLANLATCH_ERROR_LIMIT || cause.code == PLANLATCH_ERROR_NOT_STORED;
    return may_pass && link->give_up_at == DEADLINE_NEVER ? retry_later(link)
                                                          : PLANLATCH_LINK_FAILED;
}

static enum planlatch_link_event receive(struct planlatch_link *link, json_t **message,
                                         struct planlatch_error *error) {
    for (;;) {
        json_auto_t *received = NULL;
        if (!planlatch_client_receive(link->client, &received, 0, error))
            return retry_later(link);
        if (!received)
            return PLANLATCH_LINK_IDLE;

        const json_t *id = json_object_get(received, "id");
        if (!id) {
            *message = json_incref(received);
            return PLANLATCH_LINK_NOTIFICATION;
        }
        if (json_is_null(id) || json_integer_value(id) == link->opening_id)
            return opening_replied(link, received, message, error);
        if (json_integer_value(id) == link->probe_id) {
            mark_taken(link);
            return PLANLATCH_LINK_TAKEN;
        }
    }
}

enum planlatch_link_event planlatch_link_step(struct planlatch_link *link, json_t **message,
                                              struct planlatch_error *error) {
    *message = NULL;
    if (!link->client && deadline_left(link->retry_at) == 0 && !dial(link, error))
        retry_later(link);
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
                          link->client ? -1 : deadline_left(link->retry_at));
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

json_t *planlatch_link_call(struct planlatch_link *link, const char *method, json_t *params,
                            int timeout_ms, struct planlatch_error *error) {
    if (link->client)
        return planlatch_client_call(link->client, method, params, timeout_ms, error);
    json_decref(params);
    planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon at %s is away", link->path);
    return NULL;
}
