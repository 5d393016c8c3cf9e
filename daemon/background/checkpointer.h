/* Moves the write-ahead log into the database, and empties it, in rounds of two steps.
 *
 * The first copies the log, beside the writer. The second has the write lock, and empties the log
 * if writers can afford to wait for that. Either way it ends with a commit, as wal.h requires. */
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
    struct database *pin; /* between the two steps */
    bool running;
    bool empties, keeps_file; /* in this round */
    bool is_wholly_copied;    /* or may be: the commit that ends a round has failed */
    enum step result;         /* of the job */

    size_t log_bytes, log_bytes_at_copy, log_bytes_at_look;
    uint64_t committed_at;
    uint64_t copy_started, copy_ms; /* the last copy's time stands for the pause to expect */
    uint64_t wipe_due;              /* 0 unless the log holds deleted text */

    /* Who has asked for a wipe. `served` once a round has started since. */
    void (*tried)(void *context);
    void *context;
    uint64_t patient_until;
    bool served;
};

void checkpointer_init(struct checkpointer *checkpointer, uv_loop_t *loop, struct store *store,
                       struct write_lock *lock);

/* Call it with the write lock held. */
void checkpointer_note_commit(struct checkpointer *checkpointer);
void checkpointer_note_quiet(struct checkpointer *checkpointer);

/* Keeps at it until the log is empty. */
void checkpointer_start(struct checkpointer *checkpointer);

/* The same, for a log that holds deleted text. Calls back, one caller at a time, once it is
 * empty or that will take a while. */
void checkpointer_wipe(struct checkpointer *checkpointer, void (*tried)(void *context),
                       void *context);
