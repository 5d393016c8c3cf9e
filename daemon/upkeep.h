/* Work that no call asks for. Its timers run only while there is something to do. */
#pragma once

#include "rpc/hub.h"

#include <uv.h>

struct upkeep {
    struct hub *hub;
    uv_prepare_t before_sleep;
    uv_timer_t inbox_timer;
};

/* The handles are closed with the loop. */
void upkeep_start(struct upkeep *upkeep, uv_loop_t *loop, struct hub *hub);
