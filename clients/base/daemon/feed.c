#include "feed.h"

#include "proto/fields.h"
#include "proto/support/cleanup.h"
#include "record.h"

#define PATIENCE_MS 5000
#define MISSED_PROMPTS_MAX 1000

static void fail(struct feed *feed, const struct planlatch_error *error) {
    feed->error = *error;
    feed->online = false;
    loop_link_free(TAKE(feed->link));
    feed->handle(feed->context, FEED_FAILED, NULL);
}

/* It hangs up on a silent daemon too, so that every return starts with catching up. */
static void go_offline(struct feed *feed, const struct planlatch_error *cause) {
    bool was_caught_up = feed->online;
    feed->online = false;
    catch_up_deinit(&feed->catch_up);
    loop_link_hang_up(feed->link);
    if (!feed->was_online)
        fail(feed, cause);
    else if (was_caught_up)
        feed->handle(feed->context, FEED_OFFLINE, NULL);
}

static void note_session(struct feed *feed, const json_t *session) {
    if (session_state_of(session) == SESSION_ENDED)
        json_object_del(feed->sessions, record_session_ref(session));
    else
        json_object_set(feed->sessions, record_session_ref(session), (json_t *)session);
}

/* The many records that a feed starts with have no texts, and so need no copy. */
static void note_pending(struct feed *feed, const json_t *item) {
    bool has_texts = json_object_get(item, "planContent") || json_object_get(item, "preview");
    json_object_set_new(feed->pending, record_id(item),
                        has_texts ? record_without_texts(item) : json_incref((json_t *)item));
}

static void hand_out(struct feed *feed, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    const json_t *params = json_object_get(notification, "params"), *id;
    size_t i;
    if (planlatch_text_is(method, "session.updated"))
        note_session(feed, params);
    else if (record_state(params) == PLANLATCH_STATE_PENDING)
        note_pending(feed, params);
    else if (planlatch_text_is(method, "item.completed"))
        json_object_del(feed->pending, record_id(params));
    else if (planlatch_text_is(method, "prompt.outcome"))
        feed->newest_prompt = record_prompt_id(params);
    else if (planlatch_text_is(method, "history.deleted"))
        json_array_foreach (json_object_get(params, "requestIds"), i, id)
            json_object_del(feed->pending, json_string_value(id));
    feed->handle(feed->context, FEED_NOTIFICATION, notification);
}

static void start_catching_up(struct feed *feed, json_t *registered) {
    /* Prompt outcomes that came before this UI did are not news. */
    feed->catch_up = (struct catch_up){.known = feed->pending,
                                       .known_sessions = feed->sessions,
                                       .known_prompt = feed->was_online ? feed->newest_prompt
                                                                        : CATCH_UP_NO_PROMPTS};
    catch_up_start(&feed->catch_up, registered);
    struct planlatch_link *link = loop_link_use(feed->link);
    int limit = feed->was_online ? MISSED_PROMPTS_MAX : 1;
    planlatch_link_send(link, "prompt.list", json_pack("{si sb}", "limit", limit, "brief", true),
                        NULL);
    size_t i;
    const json_t *record;
    json_array_foreach (feed->catch_up.left, i, record)
        planlatch_link_send(link, "item.get", json_pack("{ss}", "requestId", record_id(record)),
                            NULL);
}

static void go_online(struct feed *feed) {
    json_auto_t *notifications = catch_up_notifications(&feed->catch_up);
    feed->newest_prompt = catch_up_newest_prompt(&feed->catch_up);
    catch_up_deinit(&feed->catch_up);
    feed->online = feed->was_online = true;
    for (size_t i = 0; i < json_array_size(notifications); i++)
        hand_out(feed, json_array_get(notifications, i));
    feed->handle(feed->context, FEED_ONLINE, NULL);
}

/* Replies come in the order of the calls. */
static void continue_catching_up(struct feed *feed, const json_t *reply) {
    struct planlatch_error error;
    json_t *result = planlatch_reply_result(reply, &error);
    json_array_append_new(feed->catch_up.results, result ? result : json_null());
    if (!result && error.code != PLANLATCH_ERROR_NOT_FOUND)
        go_offline(feed, &error);
    else if (json_array_size(feed->catch_up.results) > json_array_size(feed->catch_up.left))
        go_online(feed);
}

static void on_link(void *context, enum planlatch_link_event event, json_t *message,
                    const struct planlatch_error *error) {
    static const struct planlatch_error lost = {PLANLATCH_ERROR_UNREACHABLE,
                                                "the daemon went away, or does not answer"};
    struct feed *feed = context;
    if (event == PLANLATCH_LINK_FAILED)
        fail(feed, error);
    else if (event == PLANLATCH_LINK_LOST)
        go_offline(feed, &lost);
    else if (event == PLANLATCH_LINK_RESULT)
        start_catching_up(feed, message);
    else if (event == PLANLATCH_LINK_NOTIFICATION && feed->online)
        hand_out(feed, message);
    else if (event == PLANLATCH_LINK_NOTIFICATION)
        json_array_append(feed->catch_up.live, message);
    else if (event == PLANLATCH_LINK_REPLY && !feed->online)
        continue_catching_up(feed, message);
    else if (event == PLANLATCH_LINK_REPLY && feed->take_reply)
        feed->take_reply(feed->context, message);
}

bool feed_start(struct feed *feed, uv_loop_t *loop, const char *socket, const char *name,
                feed_handler *handle, void *context) {
    *feed = (struct feed){
        .pending = json_object(), .sessions = json_object(), .handle = handle, .context = context};
    json_t *params = json_pack("{ss sb sb}", "name", name, "items", true, "turns", true);
    feed->link =
        loop_link_new(planlatch_link_open(socket, "ui.register", params, PATIENCE_MS, &feed->error),
                      (struct loop_link_setup){loop, on_link, feed, .heartbeat_ms = PATIENCE_MS});
    return feed->link != NULL;
}

void feed_stop(struct feed *feed) {
    feed->online = false;
    loop_link_free(TAKE(feed->link));
    catch_up_deinit(&feed->catch_up);
    json_decref(TAKE(feed->pending));
    json_decref(TAKE(feed->sessions));
}

/* Frees `params` if it gives false. */
static bool can_call(const struct feed *feed, json_t *params, struct planlatch_error *error) {
    if (feed->online)
        return true;
    json_decref(params);
    return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon is away");
}

int64_t feed_send_new(struct feed *feed, const char *method, json_t *params,
                      struct planlatch_error *error) {
    return can_call(feed, params, error)
               ? planlatch_link_send(loop_link_use(feed->link), method, params, error)
               : 0;
}

json_t *feed_call_new(struct feed *feed, const char *method, json_t *params,
                      struct planlatch_error *error) {
    return can_call(feed, params, error)
               ? planlatch_link_call(loop_link_use(feed->link), method, params, PATIENCE_MS, error)
               : NULL;
}

json_t *feed_whole_prompt(struct feed *feed, const json_t *record) {
    json_t *whole =
        fields_is_true(record, "cut")
            ? feed_call_new(feed, "prompt.get",
                            json_pack("{sO}", "id", json_object_get(record, "id")), NULL)
            : NULL;
    return whole ? whole : json_incref((json_t *)record);
}
