/* A descriptor on a libuv loop, watched as poll would: its mode is left alone, since others may
 * share it, and a file is always ready. */
#pragma once

#include <poll.h>
#include <uv.h>

/* Called for as long as the descriptor is ready. It may free the watch. */
typedef void fd_watch_listener(void *context);

struct fd_watch;

/* It waits for nothing yet. */
struct fd_watch *fd_watch_new(uv_loop_t *loop, int fd, fd_watch_listener *listener, void *context);

/* `events` is any of POLLIN, POLLOUT and POLLHUP. A hang-up counts with each of them. */
void fd_watch_set(struct fd_watch *watch, int events);

/* Takes NULL. Call this, or set no events, before the descriptor is closed. */
void fd_watch_free(struct fd_watch *watch);
