#include "fd_watch.h"

#include "loop.h"
#include "proto/support/alloc.h"

#include <fcntl.h>

struct fd_watch {
    union {
        uv_handle_t handle;
        uv_poll_t poll;
        uv_idle_t idle; /* for a descriptor that cannot be polled */
    };
    int events;
    fd_watch_listener *listener;
    void *context;
};

struct fd_watch *fd_watch_new(uv_loop_t *loop, int fd, fd_watch_listener *listener, void *context) {
    struct fd_watch *watch = alloc_zeroed(1, sizeof *watch);
    watch->listener = listener;
    watch->context = context;
    int mode = fcntl(fd, F_GETFL);
    if (uv_poll_init(loop, &watch->poll, fd) < 0)
        uv_idle_init(loop, &watch->idle);
    else if (!(mode & O_NONBLOCK))
        fcntl(fd, F_SETFL, mode);
    watch->handle.data = watch;
    return watch;
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)events;
    struct fd_watch *watch = poll->data;
    if (status < 0)
        watch->events = 0; /* libuv has stopped the handle */
    watch->listener(watch->context);
}

static void on_idle(uv_idle_t *idle) {
    const struct fd_watch *watch = idle->data;
    watch->listener(watch->context);
}

static int libuv_events(int events) {
    /* libuv reports a hang-up as whichever event was asked for, so this asks for one that never
     * comes. UV_DISCONNECT would also report a peer that has only stopped writing. */
    return (events & POLLIN ? UV_READABLE : 0) | (events & POLLOUT ? UV_WRITABLE : 0) |
           (events & POLLHUP ? UV_PRIORITIZED : 0);
}

void fd_watch_set(struct fd_watch *watch, int events) {
    if (events == watch->events)
        return;
    watch->events = events;
    if (watch->handle.type == UV_POLL)
        uv_poll_start(&watch->poll, libuv_events(events), on_ready);
    else if (events & (POLLIN | POLLOUT))
        uv_idle_start(&watch->idle, on_idle);
    else
        uv_idle_stop(&watch->idle);
}

void fd_watch_free(struct fd_watch *watch) {
    if (watch)
        loop_close_and_free(&watch->handle);
}
