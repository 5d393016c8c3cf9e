/* Keeps the search index up with the store. */
#pragma once

#include "daemon/store/store.h"
#include "task.h"

struct indexer {
    struct store *store;
    struct task task;
    struct job job;
    bool must_refresh, must_extend;
    bool refreshes; /* in this round; otherwise it extends */
    enum step result;
};

void indexer_init(struct indexer *indexer, uv_loop_t *loop, struct store *store);

/* Keeps at it until all that is stored now has been indexed. */
void indexer_start(struct indexer *indexer);

/* Takes deleted text out of the index. Starts `follow_up` after the first try. */
void indexer_wipe(struct indexer *indexer, struct job *follow_up);
