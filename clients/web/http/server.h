/* libmicrohttpd on a libuv loop. It hands each request to request.h.
 *
 * The loop only moves bytes. Whatever waits for the daemon, or reads or writes JSON, is on another
 * thread: jobs.h for API calls, and feed_thread.h for events. Only signing in and the short list of
 * devices are left on it. */
#pragma once

#include "listener.h"
#include "request.h"

struct server {
    struct services services;
    struct MHD_Daemon *http;
    uv_poll_t poll;
    uv_timer_t timer, heartbeat;
    uv_fs_event_t devices;
    bool stopping;
};

/* The listener and the events stay the caller's. `url` is the proxy's and `socket` the daemon's;
 * either may be NULL. Signal services.run_server when there are new events. */
bool server_start(struct server *server, uv_loop_t *loop, const struct listener *listener,
                  const char *url, const char *socket, struct events *events,
                  struct planlatch_error *error);

/* Ends every request and stream. The loop must run afterwards, to close the handles. */
void server_stop(struct server *server);
