/* Carries out deletions, one at a time: deletes the rows, shrinks the file, and wipes the index and
 * the log. It holds the write lock only for a moment at a time. */
#pragma once

#include "checkpointer.h"
#include "daemon/inbox/inbox.h"
#include "daemon/store/deletion.h"
#include "indexer.h"

/* Its owner fills in the first three members, and keeps it until `done`. */
struct delete_order {
    struct deletion_target target;
    void (*done)(struct delete_order *order);
    void *context;

    int64_t items, plans, prompts; /* how many went; plans are among the items */
    enum step result;              /* MORE when it stopped at the end of a batch */
    struct planlatch_error error;
    struct delete_order *prev, *next;
};

/* Start from the first six members. */
struct deleter {
    uv_loop_t *loop;
    struct store *store;
    struct inbox *inbox;
    struct write_lock *lock;
    struct checkpointer *checkpointer;
    struct indexer *indexer;

    struct delete_order *orders; /* the first is under way */
    struct deletion deletion;
    struct write_claim claim;
    struct job job;
    enum step shrinking;
    bool log_is_fresh; /* nothing has been shrunk since it was emptied to make room */
};

void deleter_submit(struct deleter *deleter, struct delete_order *order);
