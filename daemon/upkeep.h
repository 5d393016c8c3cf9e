/* Work that no call asks for. Its timers run only while there is something to do. */
#pragma once

#include "rpc/service.h"
#include "supervisor.h"

struct upkeep {
    struct service *service;
    int64_t retention_ms; /* 0 to keep everything */
    struct supervisor supervisor;
    uv_prepare_t before_sleep;
    uv_timer_t inbox_timer, retention_timer;
    struct job tick;
    bool tick_waits;
    struct delete_order retention;
};

/* Fill in the first two members first. The handles are closed with the loop. */
void upkeep_start(struct upkeep *upkeep, uv_loop_t *loop);
