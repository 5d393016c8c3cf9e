/* Keeps the search index up with the store. */
#pragma once

#include "daemon/store/step.h"
#include "daemon/store/store.h"
#include "lane.h"

struct indexer {
    struct store *store;
    uv_timer_t retry;
    struct job job;
    enum step result; /* of the job */
    bool running, must_mend, must_extend;

    /* Who has asked for a wipe. `served` once mending has started since. */
    void (*tried)(void *context);
    void *context;
    bool served;
};

void indexer_init(struct indexer *indexer, uv_loop_t *loop, struct store *store);

/* Keeps at it until all that is stored now has been indexed. */
void indexer_start(struct indexer *indexer);

/* Takes deleted text out of the index. Calls back after the first try, one caller at a time. */
void indexer_wipe(struct indexer *indexer, void (*tried)(void *context), void *context);
