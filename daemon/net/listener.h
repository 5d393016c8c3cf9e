/* A listening socket at a path. It accepts connections into a pool, or tells the peer why not. */
#pragma once

#include "connection.h"

struct listener {
    char *path;
    int fd, lock_fd;
    ino_t inode; /* of the file, if we made it */

    struct pool *pool;
    size_t connections_max;
    bool owner_only; /* refuse peers that run as another user */
    uv_poll_t poll;
    uv_timer_t pause;
    int spare_fd;
};

#define LISTENER_NONE ((struct listener){.fd = -1, .lock_fd = -1, .spare_fd = -1})

/* Makes the socket, 0600, in place of a stale one. Refuses a path that is in use, or that holds
 * anything but a socket. With `locked`, a lock file beside it keeps two daemons that start together
 * from each taking the other's socket for a stale one. */
bool listener_bind(struct listener *listener, bool locked, struct planlatch_error *error);

/* Fill in `pool` and the two members after it first. */
void listener_start(struct listener *listener, uv_loop_t *loop);

/* The loop must run once more before the listener is freed. */
void listener_close(struct listener *listener);
