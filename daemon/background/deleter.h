/* Carries out deletions, one at a time: deletes the rows, shrinks the file, and wipes the index and
 * the log. Each of its turns in the queue of writes is short. */
#pragma once

#include "checkpointer.h"
#include "daemon/inbox/inbox.h"
#include "daemon/store/records/deletion.h"
#include "indexer.h"

/* Its owner fills in the first three members, and keeps it until `done`. */
struct delete_order {
    struct deletion deletion; /* the deleter makes its arrays */
    void (*done)(struct delete_order *order);
    void *context;

    enum step result; /* MORE when it stopped at the end of a batch */
    struct planlatch_error error;
    struct delete_order *prev, *next;
};

/* Start from the first five members. */
struct deleter {
    struct store *store;
    struct inbox *inbox;
    struct job_queue *writes;
    struct checkpointer *checkpointer;
    struct indexer *indexer;

    struct delete_order *orders; /* the first is under way */
    struct job job;
    enum step shrinking;
    bool log_is_fresh; /* nothing has been shrunk since it was emptied to make room */
};

void deleter_submit(struct deleter *deleter, struct delete_order *order);
