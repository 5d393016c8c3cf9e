/* What every tab is told, as server-sent events. page/types.js lists them.
 *
 * The feed's thread writes them and the loop takes them. Each waiting item's row, and each
 * session's, is kept as JSON text, so that the snapshot for a new tab costs the loop only a copy.
 */
#pragma once

#include "clients/base/text/buffer.h"

#include <uv.h>

enum events_list {
    EVENTS_ITEMS,
    EVENTS_SESSIONS,
    EVENTS_LIST_COUNT,
};

struct events {
    uv_mutex_t lock;                 /* over all the rest */
    json_t *rows[EVENTS_LIST_COUNT]; /* by id, or a session's by its `ref` */
    bool online;
    size_t unseen_prompts;
    struct buffer untaken;
};

#define AUTO_EVENTS CLEANUP(events_deinit)

void events_init(struct events *events);
void events_deinit(struct events *events);

/* Ignores a notification that the page has no use for. */
void events_add_notification(struct events *events, const json_t *notification);

/* The daemon has come or gone, so every tab starts afresh. */
void events_add_snapshot(struct events *events, bool online);

/* Prompt outcomes have come, gone or been seen. */
void events_set_unseen_prompts(struct events *events, size_t count);

/* Gives the events since the last take, for the caller to free. Unless `snapshot` is NULL, it gets
 * the first event of a stream that begins after them. */
char *events_take(struct events *events, struct buffer *snapshot);
