/* Moves the write-ahead log into the database, and empties it, in rounds of two steps.
 *
 * The first copies the log, beside the writer. The second is in the queue of writes, and empties
 * the log if writers can afford to wait for that. Either way it ends with a commit, as wal.h
 * requires. */
#pragma once

#include "daemon/store/store.h"
#include "task.h"

struct checkpointer {
    struct store *store;
    struct job_queue *writes;
    struct task task;
    int64_t retry_ms;
    struct job copying, emptying;
    struct database *pin;     /* between the two steps */
    bool empties, keeps_file; /* in this round */
    bool is_wholly_copied;    /* or may be: the commit that ends a round has failed */
    enum step result;         /* of the job */

    size_t log_bytes, log_bytes_at_copy, log_bytes_at_look;
    uint64_t committed_at;
    uint64_t copy_started, copy_ms; /* the last copy's time stands for the pause to expect */
    uint64_t wipe_due;              /* 0 unless the log holds deleted text */
    uint64_t follow_up_due;         /* what follows a wipe waits no longer than this */
};

void checkpointer_init(struct checkpointer *checkpointer, struct store *store,
                       struct job_queue *writes);

/* Call the first from a job in the queue of writes. */
void checkpointer_note_commit(struct checkpointer *checkpointer);
void checkpointer_note_quiet(struct checkpointer *checkpointer);

/* Empties a log that holds deleted text. Starts `follow_up` once that is done, or proves slow. */
void checkpointer_wipe(struct checkpointer *checkpointer, struct job *follow_up);
