#include "indexer.h"

#include "daemon/search/index.h"

#include <assert.h>

#define RETRY_WHEN_BLOCKED_MS 200
#define RETRY_AFTER_FAILURE_MS 30000

static void go_on(struct indexer *indexer);

static void retry(uv_timer_t *timer) {
    go_on(timer->data);
}

static void retry_later(struct indexer *indexer) {
    uv_timer_start(&indexer->retry, retry,
                   indexer->result == STEP_MORE ? RETRY_WHEN_BLOCKED_MS : RETRY_AFTER_FAILURE_MS,
                   0);
}

static void mend(void *context) {
    struct indexer *indexer = context;
    indexer->result = index_mend(indexer->store);
}

static void mended(void *context) {
    struct indexer *indexer = context;
    void (*tried)(void *) = indexer->served ? TAKE(indexer->tried) : NULL;
    indexer->running = false;
    indexer->must_mend |= indexer->result != STEP_DONE;
    if (indexer->result == STEP_DONE || indexer->tried)
        go_on(indexer);
    else
        retry_later(indexer);
    if (tried)
        tried(indexer->context);
}

static void extend(void *context) {
    struct indexer *indexer = context;
    indexer->result = index_extend(indexer->store);
}

static void extended(void *context) {
    struct indexer *indexer = context;
    indexer->running = false;
    indexer->must_extend |= indexer->result != STEP_DONE;
    if (indexer->result != STEP_FAILED || indexer->must_mend)
        go_on(indexer);
    else
        retry_later(indexer);
}

static void go_on(struct indexer *indexer) {
    if (indexer->running || !(indexer->must_mend || indexer->must_extend))
        return;
    if (indexer->store->stopping) { /* the next start does the rest */
        if (indexer->tried)
            TAKE(indexer->tried)(indexer->context);
        return;
    }
    if (indexer->must_mend) {
        indexer->must_mend = false;
        indexer->must_extend = true; /* it may have had to start afresh */
        indexer->served = indexer->tried != NULL;
        indexer->job = (struct job){.run = mend, .done = mended, .context = indexer};
    } else {
        indexer->must_extend = false;
        indexer->job = (struct job){.run = extend, .done = extended, .context = indexer};
    }
    indexer->running = true;
    uv_timer_stop(&indexer->retry);
    job_start(indexer->retry.loop, &indexer->job);
}

void indexer_start(struct indexer *indexer) {
    indexer->must_mend |= atomic_exchange(&indexer->store->index_stale, false);
    indexer->must_extend = true;
    go_on(indexer);
}

void indexer_wipe(struct indexer *indexer, void (*tried)(void *context), void *context) {
    assert(!indexer->tried);
    indexer->tried = tried;
    indexer->context = context;
    indexer->served = false;
    indexer->must_mend = true;
    go_on(indexer);
}

void indexer_init(struct indexer *indexer, uv_loop_t *loop, struct store *store) {
    /* The last run may have died between deleting and wiping. */
    *indexer = (struct indexer){.store = store, .must_mend = true};
    uv_timer_init(loop, &indexer->retry);
    indexer->retry.data = indexer;
}
