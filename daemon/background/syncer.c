#include "syncer.h"

#include "daemon/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Long enough for a burst of commits to share one sync, and within the promised 100 ms. */
#define DELAY_MS 50

static void sync_log(void *context) {
    const struct syncer *syncer = context;
    if (fdatasync(syncer->store->log_fd) == 0)
        return;
    /* Linux forgets the pages that it failed to write, so a second sync would prove nothing. The
     * next start writes them again, into the database. */
    log_line(LOG_ERR, "cannot sync %s, so stopping: %s", syncer->store->log_path, strerror(errno));
    _Exit(EXIT_FAILURE);
}

static void start(uv_timer_t *timer) {
    struct syncer *syncer = timer->data;
    syncer->syncing = syncer->committed;
    job_start(timer->loop, &syncer->job);
}

/* Even with no delay, the answers that are handled in one turn of the loop share their sync. */
static void schedule(struct syncer *syncer) {
    if (syncer->syncing || syncer->committed == syncer->synced)
        return;
    if (syncer->awaited > syncer->synced)
        uv_timer_start(&syncer->delay, start, 0, 0);
    else if (!uv_is_active((uv_handle_t *)&syncer->delay))
        uv_timer_start(&syncer->delay, start, DELAY_MS, 0);
}

void syncer_note_commit(struct syncer *syncer) {
    syncer->committed = syncer->store->commits;
    schedule(syncer);
}

uint64_t syncer_await(struct syncer *syncer) {
    syncer->awaited = syncer->store->commits;
    syncer_note_commit(syncer);
    return syncer->awaited > syncer->synced ? syncer->awaited : 0;
}

static void synced(void *context) {
    struct syncer *syncer = context;
    syncer->synced = syncer->syncing;
    syncer->syncing = 0;
    schedule(syncer);
    syncer->on_synced(syncer->context, syncer->synced);
}

void syncer_init(struct syncer *syncer, uv_loop_t *loop, struct store *store) {
    *syncer = (struct syncer){.store = store,
                              .job = {.run = sync_log, .done = synced, .context = syncer}};
    uv_timer_init(loop, &syncer->delay);
    syncer->delay.data = syncer;
}
