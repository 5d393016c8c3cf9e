#include "catch_up.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "record.h"

#define PROMPTS_MAX 1000

/* Replies come in the order of the calls: ui.register, prompt.list, then a get for each item
 * that has left. */
struct catch_up {
    struct planlatch_client *client;
    json_t *known, *known_sessions;
    int64_t known_prompt;
    json_t *pending, *sessions,
        *prompts; /* the daemon's lists; NULL until their replies have come */
    json_t *left; /* known items that are not pending any more */
    size_t left_answered;
    json_t *endings; /* notifications for those */
    json_t *live;    /* notifications that came meanwhile */
};

struct catch_up *catch_up_start(struct planlatch_client *client, const char *name, json_t *known,
                                json_t *known_sessions, int64_t known_prompt,
                                struct planlatch_error *error) {
    int limit = known_prompt == CATCH_UP_NO_PROMPTS ? 1 : PROMPTS_MAX;
    if (!planlatch_client_send(client, "ui.register",
                               json_pack("{ss sb}", "name", name, "items", true), error) ||
        !planlatch_client_send(client, "prompt.list",
                               json_pack("{si sb}", "limit", limit, "brief", true), error))
        return NULL;
    struct catch_up *catch_up = alloc_zeroed(1, sizeof *catch_up);
    *catch_up = (struct catch_up){.client = client,
                                  .known = known,
                                  .known_sessions = known_sessions,
                                  .known_prompt = known_prompt,
                                  .left = json_array(),
                                  .endings = json_array(),
                                  .live = json_array()};
    return catch_up;
}

void catch_up_free(struct catch_up *catch_up) {
    if (!catch_up)
        return;
    json_decref(catch_up->pending);
    json_decref(catch_up->sessions);
    json_decref(catch_up->prompts);
    json_decref(catch_up->left);
    json_decref(catch_up->endings);
    json_decref(catch_up->live);
    free(catch_up);
}

static void add_notification(json_t *notifications, const char *method, json_t *params) {
    json_array_append_new(notifications, json_pack("{ss ss sO}", "jsonrpc", "2.0", "method", method,
                                                   "params", params));
}

static bool ask_about_those_that_left(struct catch_up *catch_up, struct planlatch_error *error) {
    json_auto_t *left = json_copy(catch_up->known);
    size_t i;
    json_t *record;
    json_array_foreach (catch_up->pending, i, record)
        if (record_is_same_item(record, json_object_get(left, record_id(record))))
            json_object_del(left, record_id(record));
    const char *id;
    json_object_foreach (left, id, record) {
        json_array_append(catch_up->left, record);
        if (!planlatch_client_send(catch_up->client, "item.get", json_pack("{ss}", "requestId", id),
                                   error))
            return false;
    }
    return true;
}

/* `record` is what the daemon has under the item's id, or NULL. */
static void note_ending(struct catch_up *catch_up, const json_t *record) {
    const json_t *known = json_array_get(catch_up->left, catch_up->left_answered++);
    if (!record_is_same_item(known, record)) {
        json_auto_t *params = json_pack("{s[s] si}", "requestIds", record_id(known), "prompts", 0);
        add_notification(catch_up->endings, "history.deleted", params);
    } else if (record_state(record) != PLANLATCH_STATE_PENDING) { /* else it was just revived */
        json_auto_t *params = record_without_texts(record);
        add_notification(catch_up->endings, "item.completed", params);
    }
}

static bool take_reply(struct catch_up *catch_up, const json_t *reply,
                       struct planlatch_error *error) {
    json_auto_t *result = planlatch_reply_result(reply, error);
    if (catch_up->prompts) {
        if (!result && error->code != PLANLATCH_ERROR_NOT_FOUND)
            return false;
        note_ending(catch_up, result);
        return true;
    }
    if (!result)
        return false;
    if (catch_up->pending) {
        catch_up->prompts = json_incref(json_object_get(result, "outcomes"));
        return true;
    }
    catch_up->pending = json_incref(json_object_get(result, "items"));
    catch_up->sessions = json_incref(json_object_get(result, "sessions"));
    return ask_about_those_that_left(catch_up, error);
}

enum catch_up_status catch_up_receive(struct catch_up *catch_up, json_t *message,
                                      struct planlatch_error *error) {
    if (!json_object_get(message, "id"))
        json_array_append(catch_up->live, message);
    else if (!take_reply(catch_up, message, error))
        return CATCH_UP_FAILED;
    bool has_all = catch_up->prompts && catch_up->left_answered == json_array_size(catch_up->left);
    return has_all ? CATCH_UP_DONE : CATCH_UP_WAITING;
}

/* The list was made after registering, so it overlaps the live notifications from here on. */
static int64_t first_live_prompt(const struct catch_up *catch_up) {
    size_t i;
    const json_t *message;
    json_array_foreach (catch_up->live, i, message)
        if (fields_is(message, "method", "prompt.outcome"))
            return record_prompt_id(json_object_get(message, "params"));
    return INT64_MAX;
}

static void add_session_changes(json_t *notifications, const struct catch_up *catch_up) {
    json_auto_t *gone = json_copy(catch_up->known_sessions);
    size_t i;
    json_t *session;
    json_array_foreach (catch_up->sessions, i, session) {
        if (!json_equal(session, json_object_get(gone, record_session_ref(session))))
            add_notification(notifications, "session.updated", session);
        json_object_del(gone, record_session_ref(session));
    }
    const char *ref;
    json_object_foreach (gone, ref, session) {
        json_auto_t *ended = json_copy(session);
        fields_put_new(ended, "state", json_string(session_state_name(SESSION_ENDED)));
        json_object_del(ended, "unseen");
        add_notification(notifications, "session.updated", ended);
    }
}

json_t *catch_up_notifications(const struct catch_up *catch_up) {
    json_t *notifications = json_copy(catch_up->endings), *record;
    size_t i;
    json_array_foreach (catch_up->pending, i, record) {
        const json_t *known = json_object_get(catch_up->known, record_id(record));
        if (!record_is_same_item(record, known))
            add_notification(notifications, "item.asked", record);
        else if (!json_equal(record, known))
            add_notification(notifications, "item.updated", record);
    }
    add_session_changes(notifications, catch_up);
    int64_t first_live = first_live_prompt(catch_up);
    for (i = json_array_size(catch_up->prompts); i-- > 0;) {
        record = json_array_get(catch_up->prompts, i);
        if (record_prompt_id(record) > catch_up->known_prompt &&
            record_prompt_id(record) < first_live)
            add_notification(notifications, "prompt.outcome", record);
    }
    json_array_extend(notifications, catch_up->live);
    return notifications;
}

int64_t catch_up_newest_prompt(const struct catch_up *catch_up) {
    return record_prompt_id(json_array_get(catch_up->prompts, 0));
}
