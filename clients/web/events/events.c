#include "events.h"

#include "clients/base/daemon/record.h"
#include "clients/web/json/records.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* A list's name in a snapshot, and the type of the event that changes it. */
static const struct {
    const char *name, *type;
} lists[EVENTS_LIST_COUNT] = {
    [EVENTS_ITEMS] = {"items", "item"},
    [EVENTS_SESSIONS] = {"sessions", "session"},
};

void events_init(struct events *events) {
    *events = (struct events){0};
    for (int list = 0; list < EVENTS_LIST_COUNT; list++)
        events->rows[list] = json_object();
    if (uv_mutex_init(&events->lock) < 0)
        abort();
}

void events_deinit(struct events *events) {
    uv_mutex_destroy(&events->lock);
    for (int list = 0; list < EVENTS_LIST_COUNT; list++)
        json_decref(events->rows[list]);
    buffer_deinit(&events->untaken);
}

static char *dump(const json_t *json) {
    return alloc_check(json_dumps(json, JSON_COMPACT));
}

static void write_snapshot(const struct events *events, struct buffer *out) {
    buffer_add_format(out, "data: {\"type\":\"snapshot\",\"online\":%s,",
                      events->online ? "true" : "false");
    for (int list = 0; list < EVENTS_LIST_COUNT; list++) {
        buffer_add_format(out, "\"%s\":[", lists[list].name);
        const char *id, *separator = "";
        json_t *row;
        json_object_foreach (events->rows[list], id, row) {
            buffer_add_string(out, separator);
            buffer_add(out, planlatch_text_of_json(row));
            separator = ",";
        }
        buffer_add_string(out, "],");
    }
    buffer_add_format(out, "\"unseenPrompts\":%zu}\n\n", events->unseen_prompts);
}

static void add_draft(struct events *events, const json_t *saved) {
    AUTO_FREE char *text = dump(saved);
    uv_mutex_lock(&events->lock);
    buffer_add_format(&events->untaken, "data: {\"type\":\"draft\",\"saved\":%s}\n\n", text);
    uv_mutex_unlock(&events->lock);
}

static void add_deletion(struct events *events, const json_t *deleted) {
    AUTO_FREE char *text = dump(deleted);
    uv_mutex_lock(&events->lock);
    size_t i;
    json_t *id;
    json_array_foreach (json_object_get(deleted, "requestIds"), i, id)
        json_object_del(events->rows[EVENTS_ITEMS], json_string_value(id));
    buffer_add_format(&events->untaken, "data: {\"type\":\"deleted\",\"deleted\":%s}\n\n", text);
    uv_mutex_unlock(&events->lock);
}

static void add_row_new(struct events *events, enum events_list list, const char *key, json_t *row,
                        bool stays) {
    json_auto_t *owned = row;
    if (!owned)
        return;
    AUTO_FREE char *text = dump(owned);
    uv_mutex_lock(&events->lock);
    if (stays)
        json_object_set_new(events->rows[list], key, json_string_nocheck(text));
    else
        json_object_del(events->rows[list], key);
    buffer_add_format(&events->untaken, "data: {\"type\":\"%s\",\"%s\":%s}\n\n", lists[list].type,
                      lists[list].type, text);
    uv_mutex_unlock(&events->lock);
}

void events_add_notification(struct events *events, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    json_t *params = json_object_get(notification, "params");
    if (planlatch_text_is(method, "draft.saved"))
        add_draft(events, params);
    else if (planlatch_text_is(method, "history.deleted"))
        add_deletion(events, params);
    else if (record_session_ref(params))
        add_row_new(events, EVENTS_SESSIONS, record_session_ref(params), present_session(params),
                    session_state_of(params) != SESSION_ENDED);
    else
        add_row_new(events, EVENTS_ITEMS, record_id(params), present_row(params),
                    record_state(params) == PLANLATCH_STATE_PENDING);
}

void events_add_snapshot(struct events *events, bool online) {
    uv_mutex_lock(&events->lock);
    events->online = online;
    write_snapshot(events, &events->untaken);
    uv_mutex_unlock(&events->lock);
}

void events_set_unseen_prompts(struct events *events, size_t count) {
    uv_mutex_lock(&events->lock);
    buffer_add_format(&events->untaken, "data: {\"type\":\"prompts\",\"unseenPrompts\":%zu}\n\n",
                      count);
    events->unseen_prompts = count;
    uv_mutex_unlock(&events->lock);
}

char *events_take(struct events *events, struct buffer *snapshot) {
    uv_mutex_lock(&events->lock);
    char *taken = buffer_take(&events->untaken);
    if (snapshot)
        write_snapshot(events, snapshot);
    uv_mutex_unlock(&events->lock);
    return taken;
}
