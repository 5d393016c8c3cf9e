#include "indexer.h"

#include "daemon/search/index.h"

#define RETRY_WHEN_BLOCKED_MS 200
#define RETRY_AFTER_FAILURE_MS 30000

static void start_round(void *context) {
    struct indexer *indexer = context;
    indexer->refreshes = indexer->must_refresh;
    indexer->must_refresh = false;
    indexer->must_extend = indexer->refreshes; /* a refresh may have to start afresh */
    job_start(indexer->task.retry.loop, &indexer->job);
}

static void run_round(void *context) {
    struct indexer *indexer = context;
    indexer->result = (indexer->refreshes ? index_refresh : index_extend)(indexer->store);
}

static void end_round(void *context) {
    struct indexer *indexer = context;
    bool is_unfinished = indexer->result != STEP_DONE;
    indexer->must_refresh |= is_unfinished && indexer->refreshes;
    indexer->must_extend |= is_unfinished;
    int64_t next_in_ms = indexer->must_refresh || indexer->must_extend ? 0 : TASK_IS_DONE;
    if (indexer->result == STEP_FAILED)
        next_in_ms = RETRY_AFTER_FAILURE_MS;
    else if (is_unfinished && indexer->refreshes)
        next_in_ms = RETRY_WHEN_BLOCKED_MS;
    task_end_round(&indexer->task, next_in_ms, false);
}

void indexer_start(struct indexer *indexer) {
    indexer->must_refresh |= atomic_exchange(&indexer->store->index_stale, false);
    indexer->must_extend = true;
    task_start(&indexer->task);
}

void indexer_wipe(struct indexer *indexer, struct job *follow_up) {
    indexer->must_refresh = true;
    task_start_then(&indexer->task, follow_up);
}

void indexer_init(struct indexer *indexer, uv_loop_t *loop, struct store *store) {
    /* The last run may have died between deleting and wiping. */
    *indexer = (struct indexer){.store = store,
                                .must_refresh = true,
                                .job = {.run = run_round, .done = end_round, .context = indexer}};
    task_init(&indexer->task, loop, start_round, indexer);
}
