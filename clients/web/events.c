#include "events.h"

#include "present.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

void events_init(struct events *events) {
    *events = (struct events){.rows = json_object()};
    if (uv_mutex_init(&events->lock) < 0)
        abort();
}

void events_deinit(struct events *events) {
    uv_mutex_destroy(&events->lock);
    json_decref(events->rows);
    buffer_deinit(&events->untaken);
}

static char *dump(const json_t *json) {
    return alloc_check(json_dumps(json, JSON_COMPACT));
}

static void write_snapshot(const struct events *events, struct buffer *out) {
    buffer_add_format(out, "data: {\"type\":\"snapshot\",\"online\":%s,\"plans\":[",
                      events->online ? "true" : "false");
    const char *id, *separator = "";
    json_t *row;
    json_object_foreach (events->rows, id, row) {
        buffer_add_string(out, separator);
        buffer_add(out, planlatch_text_of_json(row));
        separator = ",";
    }
    buffer_add_format(out, "],\"unseenPrompts\":%zu}\n\n", events->unseen_prompts);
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
        json_object_del(events->rows, json_string_value(id));
    buffer_add_format(&events->untaken, "data: {\"type\":\"deleted\",\"deleted\":%s}\n\n", text);
    uv_mutex_unlock(&events->lock);
}

static void add_plan(struct events *events, const json_t *record) {
    json_auto_t *row = present_row(record);
    if (!row)
        return;
    const char *id = fields_peek(row, "requestId").data;
    AUTO_FREE char *text = dump(row);
    uv_mutex_lock(&events->lock);
    if (fields_is_true(row, "pending"))
        json_object_set_new(events->rows, id, json_string_nocheck(text));
    else
        json_object_del(events->rows, id);
    buffer_add_format(&events->untaken, "data: {\"type\":\"plan\",\"plan\":%s}\n\n", text);
    uv_mutex_unlock(&events->lock);
}

void events_add_notification(struct events *events, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    json_t *params = json_object_get(notification, "params");
    if (planlatch_text_is(method, "draft.saved"))
        add_draft(events, params);
    else if (planlatch_text_is(method, "history.deleted"))
        add_deletion(events, params);
    else
        add_plan(events, params);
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
