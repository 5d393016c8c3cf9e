/* libmicrohttpd on a libuv loop. It admits a request, reads its body, and hands it to routes.h. */
#pragma once

#include "guard.h"
#include "listener.h"
#include "live.h"

struct server {
    struct live *live;
    struct guard guard;
    struct MHD_Daemon *http;
    uv_poll_t poll;
    uv_timer_t timer;
    uv_async_t wake;
};

/* The listener stays the caller's. */
bool server_start(struct server *server, uv_loop_t *loop, const struct listener *listener,
                  struct live *live, struct planlatch_error *error);

/* Harmless on a zeroed server, or one that did not start. */
void server_stop(struct server *server);
