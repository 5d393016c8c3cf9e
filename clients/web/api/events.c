#include "events.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/web/json/records.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <utlist.h>

#define BACKLOG_MAX ((size_t)2 << 20)

void events_init(struct events *events) {
    *events = (struct events){.lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER,
                              .items = json_object(),
                              .sessions = json_object()};
}

void events_deinit(struct events *events) {
    json_decref(events->items);
    json_decref(events->sessions);
    free(events->problems);
}

/* Call it with the lock held. */
static void publish(struct events *events, const char *event) {
    struct event_reader *reader;
    DL_FOREACH (events->readers, reader) {
        reader->fell_behind |= reader->unread.length > BACKLOG_MAX;
        if (!reader->fell_behind)
            buffer_add_string(&reader->unread, event);
    }
    pthread_cond_broadcast(&events->changed);
}

static void write_rows(struct buffer *out, const char *name, json_t *rows) {
    buffer_add_format(out, ",\"%s\":[", name);
    const char *key, *separator = "";
    json_t *row;
    json_object_foreach (rows, key, row) {
        buffer_add_format(out, "%s%s", separator, json_string_value(row));
        separator = ",";
    }
    buffer_add_string(out, "]");
}

static const char *problems_of(const struct events *events) {
    return events->problems ? events->problems : "[]";
}

static void write_snapshot(const struct events *events, struct buffer *out) {
    buffer_add_format(out, "data: {\"type\":\"snapshot\",\"online\":%s",
                      events->online ? "true" : "false");
    write_rows(out, "items", events->items);
    write_rows(out, "sessions", events->sessions);
    buffer_add_format(out, ",\"problems\":%s}\n\n", problems_of(events));
}

/* Call it with the lock held. The body goes in a member that is named after the type. */
static void publish_body(struct events *events, const char *type, const char *body) {
    AUTO_FREE char *event = alloc_format("data: {\"type\":\"%s\",\"%s\":%s}\n\n", type, type, body);
    publish(events, event);
}

/* The items that `params` lists as deleted, if any, leave the snapshot. */
static void add_news(struct events *events, const char *type, const json_t *params) {
    AUTO_FREE char *body = alloc_json(params);
    pthread_mutex_lock(&events->lock);
    size_t i;
    json_t *id;
    json_array_foreach (json_object_get(params, "requestIds"), i, id)
        json_object_del(events->items, json_string_value(id));
    publish_body(events, type, body);
    pthread_mutex_unlock(&events->lock);
}

static void add_row(struct events *events, const json_t *record) {
    const char *ref = record_session_ref(record);
    json_auto_t *row = ref ? session_json(record) : row_json(record);
    if (!row)
        return;
    AUTO_FREE char *body = alloc_json(row);
    json_t *rows = ref ? events->sessions : events->items;
    const char *key = ref ? ref : record_id(record);
    pthread_mutex_lock(&events->lock);
    if (ref ? !fields_is_true(row, "ended") : fields_is_true(row, "pending"))
        json_object_set_new(rows, key, json_string_nocheck(body));
    else
        json_object_del(rows, key);
    publish_body(events, ref ? "session" : "item", body);
    pthread_mutex_unlock(&events->lock);
}

void events_add_notification(struct events *events, const json_t *notification) {
    const json_t *params = json_object_get(notification, "params");
    if (fields_is(notification, "method", "draft.saved"))
        add_news(events, "draft", params);
    else if (fields_is(notification, "method", "history.deleted"))
        add_news(events, "deleted", params);
    else if (fields_is(notification, "method", "prompt.outcome") ||
             fields_is(notification, "method", "prompt.seen"))
        add_news(events, "prompts", NULL);
    else
        add_row(events, params);
}

void events_add_snapshot(struct events *events, bool online) {
    AUTO_BUFFER struct buffer snapshot = {0};
    pthread_mutex_lock(&events->lock);
    events->online = online;
    write_snapshot(events, &snapshot);
    publish(events, snapshot.data);
    pthread_mutex_unlock(&events->lock);
}

void events_set_problems_new(struct events *events, json_t *problems) {
    size_t i;
    json_t *line;
    json_array_foreach (problems, i, line) {
        AUTO_FREE char *safe = safe_line(planlatch_text_of(json_string_value(line)));
        json_string_set(line, safe);
    }
    char *body = alloc_json(problems);
    json_decref(problems);
    pthread_mutex_lock(&events->lock);
    if (strcmp(body, problems_of(events)) != 0)
        publish_body(events, "problems", body);
    free(events->problems);
    events->problems = body;
    pthread_mutex_unlock(&events->lock);
}

void events_add_beat(struct events *events) {
    add_news(events, "beat", NULL);
}

void events_end(struct events *events) {
    pthread_mutex_lock(&events->lock);
    events->ended = true;
    pthread_cond_broadcast(&events->changed);
    pthread_mutex_unlock(&events->lock);
}

void events_subscribe(struct events *events, struct event_reader *reader, struct buffer *snapshot) {
    pthread_mutex_lock(&events->lock);
    write_snapshot(events, snapshot);
    DL_APPEND(events->readers, reader);
    pthread_mutex_unlock(&events->lock);
}

void events_unsubscribe(struct events *events, struct event_reader *reader) {
    pthread_mutex_lock(&events->lock);
    DL_DELETE(events->readers, reader);
    pthread_mutex_unlock(&events->lock);
    buffer_deinit(&reader->unread);
}

bool events_read(struct events *events, struct event_reader *reader, struct buffer *into) {
    buffer_deinit(into);
    pthread_mutex_lock(&events->lock);
    while (!reader->unread.length && !events->ended)
        pthread_cond_wait(&events->changed, &events->lock);
    *into = reader->unread;
    reader->unread = (struct buffer){0};
    bool goes_on = !events->ended && !reader->fell_behind;
    pthread_mutex_unlock(&events->lock);
    return goes_on;
}
