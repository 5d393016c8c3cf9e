#include "upkeep.h"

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

static void before_sleep(uv_prepare_t *handle) {
    tick_inbox(handle->data);
}

void upkeep_start(struct upkeep *upkeep, uv_loop_t *loop, struct hub *hub) {
    upkeep->hub = hub;
    uv_timer_init(loop, &upkeep->inbox_timer);
    uv_prepare_init(loop, &upkeep->before_sleep);
    upkeep->before_sleep.data = upkeep;
    uv_prepare_start(&upkeep->before_sleep, before_sleep);
}
