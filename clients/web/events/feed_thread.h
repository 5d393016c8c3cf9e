/* Follows the daemon's feed and writes it into events.h. It has a thread and a loop of its own,
 * because one message can hold a plan of 8 MiB, or every pending record. */
#pragma once

#include "clients/base/daemon/feed.h"
#include "events.h"
#include "prompt_counter.h"

struct feed_thread {
    uv_loop_t loop;
    struct feed feed; /* its `error` may be read while the thread is not running */
    struct prompt_counter counter;
    struct events *events;
    bool failed; /* for good */
    uv_thread_t thread;
    uv_async_t stop;           /* on its own loop */
    uv_async_t *wake, failure; /* on the server's */
};

#define AUTO_FEED_THREAD CLEANUP(feed_thread_deinit)

/* Waits until the events hold a first snapshot. Call feed_thread_deinit even if it fails. */
bool feed_thread_init(struct feed_thread *self, const char *socket, struct events *events);
void feed_thread_deinit(struct feed_thread *self);

/* From now on it signals `wake` when there are new events, and stops wake's loop if it fails. */
void feed_thread_start(struct feed_thread *self, uv_async_t *wake);

/* False if it had failed. The server's loop must run afterwards, to close a handle. */
bool feed_thread_stop(struct feed_thread *self);
