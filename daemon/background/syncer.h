/* Puts commits on the disk: at once where someone waits for that, and otherwise soon. Commits are
 * named by the store's count of them. */
#pragma once

#include "daemon/store/store.h"
#include "job.h"

struct syncer {
    struct store *store;
    void (*on_synced)(void *context, uint64_t commit); /* all up to that one are on the disk */
    void *context;
    uv_timer_t delay;
    struct job job;
    uint64_t committed, awaited, syncing, synced;
};

void syncer_init(struct syncer *syncer, uv_loop_t *loop, struct store *store);

/* Call these two from a job in the queue of writes. */
void syncer_note_commit(struct syncer *syncer);

/* Gives the latest commit if it is not on the disk yet, and hurries it there. Otherwise 0. */
uint64_t syncer_await(struct syncer *syncer);
