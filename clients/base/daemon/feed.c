#include "feed.h"

#include "catch_up.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "record.h"

#include <planlatch/paths.h>

#define PATIENCE_MS 5000
#define RETRY_FIRST_MS 20
#define RETRY_LONGEST_MS 500
#define MESSAGES_PER_TURN 256 /* so that a flood cannot keep the loop from its other work */

static void on_ready(uv_poll_t *poll, int status, int events);
static void on_retry(uv_timer_t *timer);
static void on_spell_over(uv_timer_t *timer);

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void disconnect(struct feed *feed) {
    feed->online = false;
    uv_idle_stop(&feed->resume);
    if (feed->poll)
        uv_close((uv_handle_t *)TAKE(feed->poll), free_handle);
    catch_up_free(TAKE(feed->catch_up));
    planlatch_client_free(TAKE(feed->client));
}

static void wait_for_daemon(struct feed *feed) {
    bool has_output = planlatch_client_pollfd(feed->client).events & POLLOUT;
    uv_poll_start(feed->poll, UV_READABLE | (has_output ? UV_WRITABLE : 0), on_ready);
}

static bool dial(struct feed *feed) {
    feed->client = planlatch_client_connect(feed->socket, &feed->error);
    if (!feed->client)
        return false;
    /* Prompt outcomes that came before this UI did are not news. */
    int64_t known_prompt = feed->was_online ? feed->newest_prompt : CATCH_UP_NO_PROMPTS;
    feed->catch_up = catch_up_start(feed->client, feed->name, feed->pending, feed->sessions,
                                    known_prompt, &feed->error);
    if (!feed->catch_up)
        return false;
    AUTO_FREE uv_poll_t *poll = alloc_zeroed(1, sizeof *poll);
    int status = uv_poll_init(feed->timer.loop, poll, planlatch_client_pollfd(feed->client).fd);
    if (status < 0)
        return planlatch_fail(&feed->error, PLANLATCH_ERROR_SYSTEM,
                              "cannot watch the daemon's socket: %s", uv_strerror(status));
    poll->data = feed;
    feed->poll = TAKE(poll);
    wait_for_daemon(feed);
    return true;
}

/* With the cause in feed->error. */
static void lose_connection(struct feed *feed) {
    bool had_caught_up = feed->online;
    disconnect(feed);
    uv_timer_stop(&feed->timer);
    if (!feed->was_online || feed->error.code == PLANLATCH_ERROR_NOT_ALLOWED) {
        feed->handle(feed->context, FEED_FAILED, NULL);
        return;
    }
    feed->retry_ms = had_caught_up ? RETRY_FIRST_MS : feed->retry_ms * 2;
    if (feed->retry_ms > RETRY_LONGEST_MS)
        feed->retry_ms = RETRY_LONGEST_MS;
    uv_timer_start(&feed->timer, on_retry, feed->retry_ms, 0);
    if (had_caught_up)
        feed->handle(feed->context, FEED_OFFLINE, NULL);
}

static void on_retry(uv_timer_t *timer) {
    if (!dial(timer->data))
        lose_connection(timer->data);
}

static void note_session(struct feed *feed, const json_t *session) {
    if (session_state_of(session) == SESSION_ENDED)
        json_object_del(feed->sessions, record_session_ref(session));
    else
        json_object_set(feed->sessions, record_session_ref(session), (json_t *)session);
}

static void hand_out(struct feed *feed, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    const json_t *params = json_object_get(notification, "params"), *id;
    size_t i;
    if (planlatch_text_is(method, "session.updated"))
        note_session(feed, params);
    else if (record_state(params) == PLANLATCH_STATE_PENDING)
        json_object_set_new(feed->pending, record_id(params), record_without_texts(params));
    else if (planlatch_text_is(method, "item.completed"))
        json_object_del(feed->pending, record_id(params));
    else if (planlatch_text_is(method, "prompt.outcome"))
        feed->newest_prompt = record_prompt_id(params);
    else if (planlatch_text_is(method, "history.deleted"))
        json_array_foreach (json_object_get(params, "requestIds"), i, id)
            json_object_del(feed->pending, json_string_value(id));
    feed->handle(feed->context, FEED_NOTIFICATION, notification);
}

static void go_online(struct feed *feed) {
    json_auto_t *notifications = catch_up_notifications(feed->catch_up);
    feed->newest_prompt = catch_up_newest_prompt(feed->catch_up);
    catch_up_free(TAKE(feed->catch_up));
    uv_timer_start(&feed->timer, on_spell_over, PATIENCE_MS, PATIENCE_MS);
    feed->online = feed->was_online = true;
    for (size_t i = 0; i < json_array_size(notifications); i++)
        hand_out(feed, json_array_get(notifications, i));
    feed->handle(feed->context, FEED_ONLINE, NULL);
}

static bool take_message(struct feed *feed, json_t *message) {
    feed->silent_spells = 0;
    if (!feed->catch_up) {
        if (!json_object_get(message, "id"))
            hand_out(feed, message);
        else if (feed->take_reply) /* or it is to a feed_call_new that has given up */
            feed->take_reply(feed->context, message);
        return true;
    }
    enum catch_up_status status = catch_up_receive(feed->catch_up, message, &feed->error);
    if (status == CATCH_UP_DONE)
        go_online(feed);
    return status != CATCH_UP_FAILED;
}

static void on_resume(uv_idle_t *resume);

static void read_messages(struct feed *feed) {
    for (int count = 0; count < MESSAGES_PER_TURN; count++) {
        json_auto_t *message = NULL;
        if (!planlatch_client_receive(feed->client, &message, 0, &feed->error) ||
            (message && !take_message(feed, message))) {
            lose_connection(feed);
            return;
        }
        if (!message) {
            uv_idle_stop(&feed->resume);
            wait_for_daemon(feed);
            return;
        }
    }
    uv_idle_start(&feed->resume, on_resume);
}

static void on_resume(uv_idle_t *resume) {
    read_messages(resume->data);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    read_messages(poll->data);
}

static void on_spell_over(uv_timer_t *timer) {
    struct feed *feed = timer->data;
    read_messages(feed); /* it may be this process that was held up */
    if (!feed->online)
        return;
    if (++feed->silent_spells == 2) {
        planlatch_client_send(feed->client, "daemon.status", NULL, NULL);
    } else if (feed->silent_spells > 2) {
        planlatch_fail(&feed->error, PLANLATCH_ERROR_UNREACHABLE, "the daemon does not answer");
        lose_connection(feed);
    }
}

static void on_out_of_patience(uv_timer_t *timer) {
    struct feed *feed = timer->data;
    /* It may be this process that was held up. */
    read_messages(feed);
    if (!feed->client || feed->was_online)
        return;
    AUTO_FREE char *path = planlatch_socket_path(feed->socket, &feed->error);
    if (path)
        planlatch_fail(&feed->error, PLANLATCH_ERROR_UNREACHABLE,
                       "the daemon at %s does not answer", path);
    lose_connection(feed);
}

bool feed_start(struct feed *feed, uv_loop_t *loop, const char *socket, const char *name,
                feed_handler *handle, void *context) {
    *feed = (struct feed){.pending = json_object(),
                          .sessions = json_object(),
                          .socket = socket,
                          .name = name,
                          .handle = handle,
                          .context = context,
                          .resume.data = feed,
                          .timer.data = feed};
    uv_idle_init(loop, &feed->resume);
    uv_timer_init(loop, &feed->timer);
    if (!dial(feed))
        return false;
    uv_update_time(loop);
    uv_timer_start(&feed->timer, on_out_of_patience, PATIENCE_MS, 0);
    return true;
}

void feed_stop(struct feed *feed) {
    disconnect(feed);
    uv_close((uv_handle_t *)&feed->resume, NULL);
    uv_close((uv_handle_t *)&feed->timer, NULL);
    json_decref(TAKE(feed->pending));
    json_decref(TAKE(feed->sessions));
}

/* A call may read notifications ahead or leave bytes unsent, and neither would wake the poll. */
static bool prepare_call(struct feed *feed, json_t *params, struct planlatch_error *error) {
    if (!feed->online) {
        json_decref(params);
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon is away");
    }
    uv_idle_start(&feed->resume, on_resume);
    return true;
}

int64_t feed_send_new(struct feed *feed, const char *method, json_t *params,
                      struct planlatch_error *error) {
    return prepare_call(feed, params, error)
               ? planlatch_client_send(feed->client, method, params, error)
               : 0;
}

json_t *feed_call_new(struct feed *feed, const char *method, json_t *params,
                      struct planlatch_error *error) {
    if (!prepare_call(feed, params, error))
        return NULL;
    json_t *result = planlatch_client_call(feed->client, method, params, PATIENCE_MS, error);
    if (result)
        feed->silent_spells = 0;
    return result;
}

json_t *feed_whole_prompt(struct feed *feed, const json_t *record) {
    json_t *whole =
        fields_is_true(record, "cut")
            ? feed_call_new(feed, "prompt.get",
                            json_pack("{sO}", "id", json_object_get(record, "id")), NULL)
            : NULL;
    return whole ? whole : json_incref((json_t *)record);
}
