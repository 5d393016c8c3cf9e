/* libmicrohttpd on a libuv loop. It admits a request and hands it to request.h.
 *
 * The loop only moves bytes. Whatever waits for the daemon, or reads or writes JSON, is on another
 * thread: jobs.h for API calls, and feed_thread.h for events. */
#pragma once

#include "access.h"
#include "listener.h"
#include "request.h"

struct server {
    char token[ACCESS_TOKEN_LENGTH + 1];
    struct services services;
    struct MHD_Daemon *http;
    uv_poll_t poll;
    uv_timer_t timer, heartbeat;
    bool stopping;
};

/* The listener and the events stay the caller's. `socket` is the daemon's, or NULL.
 * Signal services.run_server when there are new events. */
bool server_start(struct server *server, uv_loop_t *loop, const struct listener *listener,
                  const char *socket, struct events *events, struct planlatch_error *error);

/* Ends every request and stream. The loop must run afterwards, to close the handles. */
void server_stop(struct server *server);
