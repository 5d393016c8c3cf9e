#include "syncer.h"

#include "daemon/store/wal.h"

/* Long enough for a burst of commits to share one sync, and well within the promised 100 ms. */
#define DELAY_MS 15

static void sync_log(void *context) {
    struct syncer *syncer = context;
    wal_sync(syncer->store->log_path);
    if (!syncer->folder_synced) /* the log is a new file at each start */
        wal_sync(syncer->store->folder);
    syncer->folder_synced = true;
}

static void start(uv_timer_t *timer) {
    struct syncer *syncer = timer->data;
    syncer->running = true;
    syncer->is_behind = false;
    job_start(timer->loop, &syncer->job);
}

void syncer_note_commit(struct syncer *syncer) {
    syncer->is_behind = true;
    if (!syncer->running && !uv_is_active((uv_handle_t *)&syncer->delay))
        uv_timer_start(&syncer->delay, start, DELAY_MS, 0);
}

static void synced(void *context) {
    struct syncer *syncer = context;
    syncer->running = false;
    if (syncer->is_behind)
        syncer_note_commit(syncer);
}

void syncer_init(struct syncer *syncer, uv_loop_t *loop, struct store *store) {
    *syncer = (struct syncer){.store = store,
                              .job = {.run = sync_log, .done = synced, .context = syncer}};
    uv_timer_init(loop, &syncer->delay);
    syncer->delay.data = syncer;
}
