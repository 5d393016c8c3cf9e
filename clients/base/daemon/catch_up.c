#include "catch_up.h"

#include "proto/fields.h"
#include "proto/support/cleanup.h"
#include "record.h"

void catch_up_start(struct catch_up *catch_up, json_t *registered) {
    json_auto_t *left = json_copy(catch_up->known);
    size_t i;
    json_t *record;
    json_array_foreach (json_object_get(registered, "items"), i, record)
        if (record_is_same_item(record, json_object_get(left, record_id(record))))
            json_object_del(left, record_id(record));
    catch_up->registered = json_incref(registered);
    catch_up->left = json_array();
    catch_up->results = json_array();
    catch_up->live = json_array();
    const char *id;
    json_object_foreach (left, id, record)
        json_array_append(catch_up->left, record);
}

void catch_up_deinit(struct catch_up *catch_up) {
    json_decref(catch_up->registered);
    json_decref(catch_up->left);
    json_decref(catch_up->results);
    json_decref(catch_up->live);
    *catch_up = (struct catch_up){0};
}

static void add_notification(json_t *notifications, const char *method, json_t *params) {
    json_array_append_new(notifications, json_pack("{ss ss sO}", "jsonrpc", "2.0", "method", method,
                                                   "params", params));
}

/* `record` is what the daemon now has under the id of `known`. */
static void add_ending(json_t *notifications, const json_t *known, const json_t *record) {
    if (!json_is_object(record) || !record_is_same_item(known, record)) {
        json_auto_t *params = json_pack("{s[s] si}", "requestIds", record_id(known), "prompts", 0);
        add_notification(notifications, "history.deleted", params);
    } else if (record_state(record) != PLANLATCH_STATE_PENDING) { /* else it was just revived */
        json_auto_t *params = record_without_texts(record);
        add_notification(notifications, "item.completed", params);
    }
}

static json_t *listed_prompts(const struct catch_up *catch_up) {
    return json_object_get(json_array_get(catch_up->results, 0), "outcomes");
}

/* The list of prompts was made after registering, so it overlaps the live notifications from here
 * on. */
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
    json_array_foreach (json_object_get(catch_up->registered, "sessions"), i, session) {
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
    json_t *notifications = json_array(), *record;
    size_t i;
    json_array_foreach (catch_up->left, i, record)
        add_ending(notifications, record, json_array_get(catch_up->results, i + 1));
    json_array_foreach (json_object_get(catch_up->registered, "items"), i, record) {
        const json_t *known = json_object_get(catch_up->known, record_id(record));
        if (!record_is_same_item(record, known))
            add_notification(notifications, "item.asked", record);
        else if (!json_equal(record, known))
            add_notification(notifications, "item.updated", record);
    }
    add_session_changes(notifications, catch_up);
    int64_t first_live = first_live_prompt(catch_up);
    for (i = json_array_size(listed_prompts(catch_up)); i-- > 0;) {
        record = json_array_get(listed_prompts(catch_up), i);
        if (record_prompt_id(record) > catch_up->known_prompt &&
            record_prompt_id(record) < first_live)
            add_notification(notifications, "prompt.outcome", record);
    }
    json_array_extend(notifications, catch_up->live);
    return notifications;
}

int64_t catch_up_newest_prompt(const struct catch_up *catch_up) {
    return record_prompt_id(json_array_get(listed_prompts(catch_up), 0));
}
