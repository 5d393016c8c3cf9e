#include "upkeep.h"

#define RETENTION_PERIOD_MS 3600000

/* Waking the loop is enough: the tick runs before it sleeps again. */
static void wake(uv_timer_t *timer) {
    (void)timer;
}

static void tick(void *context) {
    struct upkeep *upkeep = context;
    upkeep->tick_waits = false;
    /* The waiters that a stop drops have abandoned nothing. */
    if (!upkeep->service->store->stopping)
        inbox_tick(upkeep->service->inbox, moment_now());
}

static void before_sleep(uv_prepare_t *handle) {
    struct upkeep *upkeep = handle->data;
    struct inbox *inbox = upkeep->service->inbox;
    int64_t now = moment_now().steady;
    if (!upkeep->tick_waits && inbox->next_tick <= now) {
        upkeep->tick_waits = true;
        job_submit(&upkeep->service->background.writes, &upkeep->tick);
    }
    int64_t next = inbox->next_tick;
    if (upkeep->tick_waits || next == TIME_NEVER)
        uv_timer_stop(&upkeep->inbox_timer);
    else
        uv_timer_start(&upkeep->inbox_timer, wake, next > now ? (uint64_t)(next - now) : 0, 0);
    supervisor_update(&upkeep->supervisor, inbox->pending.counts[KIND_ANY]);
}

static void apply_retention(uv_timer_t *timer) {
    struct upkeep *upkeep = timer->data;
    upkeep->retention.deletion =
        (struct deletion){.before = planlatch_time_now() - upkeep->retention_ms};
    deleter_submit(&upkeep->service->background.deleter, &upkeep->retention);
}

static void retention_applied(struct delete_order *order) {
    struct upkeep *upkeep = order->context;
    int64_t period =
        upkeep->retention_ms < RETENTION_PERIOD_MS ? upkeep->retention_ms : RETENTION_PERIOD_MS;
    uv_timer_start(&upkeep->retention_timer, apply_retention,
                   order->result == STEP_MORE ? 0 : (uint64_t)period, 0);
}

void upkeep_start(struct upkeep *upkeep, uv_loop_t *loop) {
    upkeep->tick = (struct job){.begin = tick, .context = upkeep};
    upkeep->retention = (struct delete_order){.done = retention_applied, .context = upkeep};
    uv_timer_init(loop, &upkeep->inbox_timer);
    uv_timer_init(loop, &upkeep->retention_timer);
    uv_prepare_init(loop, &upkeep->before_sleep);
    upkeep->before_sleep.data = upkeep->retention_timer.data = upkeep;
    uv_prepare_start(&upkeep->before_sleep, before_sleep);
    if (upkeep->retention_ms)
        uv_timer_start(&upkeep->retention_timer, apply_retention, 0, 0);
    supervisor_start(&upkeep->supervisor, loop, upkeep->service->inbox->pending.counts[KIND_ANY]);
}
