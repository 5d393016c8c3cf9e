/* Accepts connections into a pool, or tells the peer why not. */
#pragma once

#include "pool.h"

struct acceptor {
    int fd;
    struct pool *pool;
    size_t connections_max;
    bool owner_only; /* refuse peers that run as another user */
    uv_poll_t poll;
    uv_timer_t pause;
    int spare_fd;
};

/* Fill in the first four members first. The listening socket stays the caller's. */
void acceptor_start(struct acceptor *acceptor, uv_loop_t *loop);
void acceptor_close(struct acceptor *acceptor);
