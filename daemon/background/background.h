/* All the store's work that the loop must not wait for. There is a thread for every place in
 * every queue and for every task, so no kind of work waits for another. */
#pragma once

#include "deleter.h"
#include "syncer.h"

struct background {
    struct store *store;
    struct job_queue writes; /* one at a time, and only its jobs may use the store's writer */
    struct job_queue reads, searches;
    struct syncer syncer;
    struct checkpointer checkpointer;
    struct indexer indexer;
    struct deleter deleter;

    uint64_t commits_seen;
    uint64_t busy_since; /* the first commit since the last quiet moment, or 0 */
    uv_timer_t quiet;
};

/* Sizes libuv's threads and the allocator. Call it once, before any thread exists. */
void background_prepare_process(void);

void background_init(struct background *background, uv_loop_t *loop, struct store *store,
                     struct inbox *inbox);

/* After a read, so that its connection is closed again in time. */
void background_note_read(struct background *background);

/* Cuts the work short. Run the loop to its end afterwards. */
void background_stop(struct background *background);
