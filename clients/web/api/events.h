/* What every tab is told, as server-sent events. page/types.js lists them.
 *
 * The main thread writes them, and each stream's thread reads them. The rows of waiting items and
 * of sessions are kept as JSON text, so that a new tab gets its snapshot without the daemon. */
#pragma once

#include "clients/base/text/buffer.h"

#include <pthread.h>

struct event_reader {
    struct buffer unread;
    bool fell_behind;
    struct event_reader *prev, *next;
};

struct events {
    pthread_mutex_t lock; /* over all the rest, and the readers */
    pthread_cond_t changed;
    json_t *items, *sessions; /* by id, and by `ref` */
    char *problems;           /* a JSON array of lines, or NULL */
    bool online, ended;
    struct event_reader *readers;
};

#define AUTO_EVENTS CLEANUP(events_deinit)

void events_init(struct events *events);
void events_deinit(struct events *events);

/* Ignores a notification that the page has no use for. */
void events_add_notification(struct events *events, const json_t *notification);

/* The daemon has come or gone, so every tab starts afresh. */
void events_add_snapshot(struct events *events, bool online);

/* Takes over what service_status_problems gave. Tabs are told only of a change. */
void events_set_problems_new(struct events *events, json_t *problems);

/* A sign of life for the page. It also wakes each reader, which may find its tab closed. */
void events_add_beat(struct events *events);

/* Every read fails from now on. */
void events_end(struct events *events);

/* Writes the snapshot that the reader's events will follow. */
void events_subscribe(struct events *events, struct event_reader *reader, struct buffer *snapshot);
void events_unsubscribe(struct events *events, struct event_reader *reader);

/* Waits for events, and puts them in `into`. False at the end, or once it is 2 MiB behind. */
bool events_read(struct events *events, struct event_reader *reader, struct buffer *into);
