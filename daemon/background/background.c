#include "background.h"

#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#define READ_THREADS 3
#define SEARCH_THREADS 2
#define OTHER_THREADS 4 /* the syncer, the checkpointer, the indexer and the deleter */

#define QUIET_MS 500
#define BUSY_MS_MAX 5000

void background_prepare_process(void) {
    AUTO_FREE char *threads = alloc_format("%d", READ_THREADS + SEARCH_THREADS + OTHER_THREADS);
    setenv("UV_THREADPOOL_SIZE", threads, true);
    linux_share_heaps();
    /* SQLite's statistics would have all threads share one lock for every allocation. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static bool is_working(const struct background *background) {
    return background->checkpointer.task.running || background->indexer.task.running ||
           background->deleter.orders || background->reads.running ||
           background->searches.running || background->writes.running;
}

/* Catches up on what was put off and, once that is done too, gives memory back. */
static void on_quiet(uv_timer_t *timer) {
    struct background *background = timer->data;
    if (background->busy_since) {
        background->busy_since = 0;
        checkpointer_note_quiet(&background->checkpointer);
        indexer_start(&background->indexer);
    } else if (background->store->index_damaged || background->store->index_stale) {
        indexer_start(&background->indexer);
    }
    if (is_working(background)) {
        uv_timer_start(timer, on_quiet, QUIET_MS, 0);
        return;
    }
    store_close_idle(background->store);
    sqlite3_db_release_memory(background->store->writer->handle);
    linux_give_back_memory();
}

static void note_activity(struct background *background) {
    uint64_t now = uv_now(background->quiet.loop);
    if (!background->busy_since)
        background->busy_since = now;
    if (now - background->busy_since < BUSY_MS_MAX)
        uv_timer_start(&background->quiet, on_quiet, QUIET_MS, 0);
}

/* After each job in the queue of writes. */
static void note_commits(void *context) {
    struct background *background = context;
    background->store->writer->error = NULL; /* that of the job */
    if (background->commits_seen == background->store->commits)
        return;
    background->commits_seen = background->store->commits;
    syncer_note_commit(&background->syncer);
    checkpointer_note_commit(&background->checkpointer);
    note_activity(background);
}

void background_note_read(struct background *background) {
    if (!uv_is_active((uv_handle_t *)&background->quiet))
        uv_timer_start(&background->quiet, on_quiet, QUIET_MS, 0);
}

void background_init(struct background *background, uv_loop_t *loop, struct store *store,
                     struct inbox *inbox) {
    *background = (struct background){
        .store = store,
        .commits_seen = store->commits,
        .writes = {.loop = loop, .width = 1, .before_done = note_commits, .context = background},
        .reads = {.loop = loop, .width = READ_THREADS},
        .searches = {.loop = loop, .width = SEARCH_THREADS},
        .deleter = {.store = store,
                    .inbox = inbox,
                    .writes = &background->writes,
                    .checkpointer = &background->checkpointer,
                    .indexer = &background->indexer},
    };
    syncer_init(&background->syncer, loop, store);
    checkpointer_init(&background->checkpointer, store, &background->writes);
    indexer_init(&background->indexer, loop, store);
    uv_timer_init(loop, &background->quiet);
    background->quiet.data = background;
    note_activity(background); /* the last run may have left work */
}

/* libuv refuses to start a timer that is closing, so the jobs that end now start none. */
void background_stop(struct background *background) {
    background->store->stopping = true;
    uv_close((uv_handle_t *)&background->quiet, NULL);
    uv_close((uv_handle_t *)&background->syncer.delay, NULL);
    task_stop(&background->checkpointer.task);
    task_stop(&background->indexer.task);
}
