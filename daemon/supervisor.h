/* What the daemon has to do with systemd. Without it, all of this does nothing. */
#pragma once

#include "net/listener.h"

#include <uv.h>

struct supervisor {
    uv_timer_t watchdog, status_delay;
    bool present;
    size_t pending, reported;
};

/* Fills in each listener whose socket systemd passed. Their paths must be set. */
bool supervisor_adopt_sockets(struct listener *control, struct listener *agent,
                              struct planlatch_error *error);

/* Reports readiness and starts feeding the watchdog. The handles are closed with the loop. */
void supervisor_start(struct supervisor *supervisor, uv_loop_t *loop, size_t pending);
void supervisor_update(struct supervisor *supervisor, size_t pending);
void supervisor_stopping(void);

/* Shows why the daemon cannot start, and lingers so that the restarts do not come in a flood. */
void supervisor_failed(const char *cause);
