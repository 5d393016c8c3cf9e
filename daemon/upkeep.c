#include "upkeep.h"

#include "store/deletion.h"
#include "store/search.h"

#include <malloc.h>

#define INDEX_QUIET_MS 500
#define INDEX_SLICE_MS 3
#define RETRY_AFTER_FAILURE_MS 60000
#define RETENTION_PERIOD_MS 3600000

/* Waking the loop is enough: the tick runs before it sleeps again. */
static void wake(uv_timer_t *timer) {
    (void)timer;
}

static void tick_inbox(struct upkeep *upkeep) {
    int64_t now = planlatch_time_now();
    inbox_tick(upkeep->hub->inbox, now);
    int64_t next = inbox_next_tick(upkeep->hub->inbox);
    if (next == TIME_NEVER)
        uv_timer_stop(&upkeep->inbox_timer);
    else
        uv_timer_start(&upkeep->inbox_timer, wake, next > now ? (uint64_t)(next - now) : 0, 0);
}

/* Indexes in short slices, and only while no new plans are arriving. */
static void update_index(uv_timer_t *timer) {
    struct upkeep *upkeep = timer->data;
    struct store *store = upkeep->hub->store;
    struct planlatch_error logged;
    if (store_index_backlog(store) > upkeep->backlog_seen)
        return;
    if (!store_update_index(store, INDEX_SLICE_MS, &logged)) {
        uv_timer_start(timer, update_index, RETRY_AFTER_FAILURE_MS, 0);
    } else if (store_index_backlog(store)) {
        uv_timer_start(timer, update_index, 1, 0);
    } else {
        /* A burst is over. Syncing now spares a later answer the wait; glibc would keep its memory.
         */
        store_rest(store);
        malloc_trim(0);
    }
}

static void apply_retention(uv_timer_t *timer) {
    struct upkeep *upkeep = timer->data;
    struct deletion deletion;
    struct planlatch_error logged;
    bool more = store_delete_before(upkeep->hub->store, planlatch_time_now() - upkeep->retention_ms,
                                    &deletion, &logged) &&
                deletion.more;
    int64_t period =
        upkeep->retention_ms < RETENTION_PERIOD_MS ? upkeep->retention_ms : RETENTION_PERIOD_MS;
    uv_timer_start(timer, apply_retention, more ? 1 : (uint64_t)period, 0);
}

static void before_sleep(uv_prepare_t *handle) {
    struct upkeep *upkeep = handle->data;
    tick_inbox(upkeep);
    supervisor_update(&upkeep->supervisor, inbox_pending_count(upkeep->hub->inbox));
    uint64_t backlog = store_index_backlog(upkeep->hub->store);
    if (backlog && !uv_is_active((uv_handle_t *)&upkeep->index_timer)) {
        upkeep->backlog_seen = backlog;
        uv_timer_start(&upkeep->index_timer, update_index, INDEX_QUIET_MS, 0);
    }
}

void upkeep_start(struct upkeep *upkeep, uv_loop_t *loop) {
    uv_timer_init(loop, &upkeep->inbox_timer);
    uv_timer_init(loop, &upkeep->index_timer);
    uv_timer_init(loop, &upkeep->retention_timer);
    uv_prepare_init(loop, &upkeep->before_sleep);
    upkeep->before_sleep.data = upkeep->index_timer.data = upkeep->retention_timer.data = upkeep;
    uv_prepare_start(&upkeep->before_sleep, before_sleep);
    if (upkeep->retention_ms)
        uv_timer_start(&upkeep->retention_timer, apply_retention, 0, 0);
    supervisor_start(&upkeep->supervisor, loop, inbox_pending_count(upkeep->hub->inbox));
}
