/* Moves the write-ahead log into the database, and empties it.
 *
 * Copying goes on beside the writer. Emptying needs the write lock, and waits for the disk if there
 * was a commit since the last copy. So the checkpointer copies again and again until there was
 * none, or the pause would be short. */
#pragma once

#include "daemon/store/step.h"
#include "daemon/store/store.h"
#include "lane.h"
#include "write_lock.h"

struct checkpointer {
    struct store *store;
    struct write_lock *lock;
    uv_timer_t retry;
    uint64_t retry_ms;
    struct job job;
    struct write_claim claim;
    bool running;
    enum step result; /* of the job */

    size_t log_bytes, log_bytes_at_copy, log_bytes_at_look;
    bool committed_since_copy;
    uint64_t copy_started, copy_ms; /* the last copy's time stands for the pause to expect */
    uint64_t wipe_due;              /* 0 unless the log holds deleted text */

    /* Who has asked for a wipe. `served` once a copy has started since. */
    void (*tried)(void *context);
    void *context;
    bool served;
};

void checkpointer_init(struct checkpointer *checkpointer, uv_loop_t *loop, struct store *store,
                       struct write_lock *lock);

/* Call it with the write lock held. */
void checkpointer_note_commit(struct checkpointer *checkpointer);

/* Keeps at it until the log is empty. */
void checkpointer_start(struct checkpointer *checkpointer);

/* The same, for a log that holds deleted text. Calls back, one caller at a time, once it is
 * empty or that will take a while. */
void checkpointer_wipe(struct checkpointer *checkpointer, void (*tried)(void *context),
                       void *context);
