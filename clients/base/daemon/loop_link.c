#include "loop_link.h"

#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "clients/base/system/path_watch.h"
#include "proto/support/alloc.h"

#define EVENTS_PER_TURN 256 /* so that a flood cannot keep the loop from its other work */
#define LONG_PAUSE_MS 400   /* a quick restart is not worth one of the user's inotify instances */
#define SLEEP_MS 60000

struct loop_link {
    struct loop_link_setup setup;
    struct planlatch_link *link; /* NULL once freed */
    uv_timer_t timer;
    struct fd_watch *connection; /* NULL while disconnected */
    struct path_watch *socket;   /* NULL unless it waits for the daemon to return */
};

static void advance(void *context);

static void on_timer(uv_timer_t *timer) {
    advance(timer->data);
}

static void on_socket_changed(void *context) {
    struct loop_link *self = context;
    if (access(planlatch_link_path(self->link), F_OK) == 0)
        planlatch_link_retry_now(self->link);
    advance(self);
}

static void wait_for_link(struct loop_link *self) {
    uv_loop_t *loop = self->setup.loop;
    struct pollfd wanted = planlatch_link_pollfd(self->link);
    int timeout = planlatch_link_timeout(self->link);
    if (wanted.fd >= 0) {
        if (!self->connection)
            self->connection = fd_watch_new(loop, wanted.fd, advance, self);
        fd_watch_set(self->connection, wanted.events);
    } else if (timeout > LONG_PAUSE_MS) {
        const char *path = planlatch_link_path(self->link);
        self->socket = path_watch_new(loop, path, on_socket_changed, self);
        if (self->socket && self->setup.sleeps_without_socket && access(path, F_OK) < 0)
            timeout = SLEEP_MS;
    }
    uv_timer_stop(&self->timer);
    uv_update_time(loop);
    /* The loop's clock may lag by a millisecond, and a timer that is early would spin. */
    if (timeout >= 0)
        uv_timer_start(&self->timer, on_timer, (uint64_t)timeout + 1, 0);
}

static void advance(void *context) {
    struct loop_link *self = context;
    path_watch_free(TAKE(self->socket));
    /* A step may close the descriptor, which libuv must have let go of by then. */
    if (self->connection)
        fd_watch_set(self->connection, 0);
    for (int count = 0; count < EVENTS_PER_TURN; count++) {
        json_auto_t *message = NULL;
        struct planlatch_error error;
        enum planlatch_link_event event = planlatch_link_step(self->link, &message, &error);
        if (planlatch_link_pollfd(self->link).fd < 0)
            fd_watch_free(TAKE(self->connection));
        if (event == PLANLATCH_LINK_IDLE) {
            wait_for_link(self);
            return;
        }
        self->setup.listener(self->setup.context, event, message, &error);
        if (!self->link || event == PLANLATCH_LINK_FAILED) {
            uv_timer_stop(&self->timer);
            return;
        }
    }
    uv_update_time(self->setup.loop);
    uv_timer_start(&self->timer, on_timer, 1, 0); /* libuv would run one of 0 before any input */
}

struct loop_link *loop_link_new(struct planlatch_link *link, struct loop_link_setup setup) {
    if (!link)
        return NULL;
    struct loop_link *self = alloc_zeroed(1, sizeof *self);
    *self = (struct loop_link){.setup = setup, .link = link, .timer.data = self};
    uv_timer_init(setup.loop, &self->timer);
    planlatch_link_set_heartbeat(link, setup.heartbeat_ms);
    wait_for_link(self);
    return self;
}

void loop_link_free(struct loop_link *self) {
    if (!self)
        return;
    fd_watch_free(self->connection);
    path_watch_free(self->socket);
    planlatch_link_free(TAKE(self->link));
    loop_close_and_free((uv_handle_t *)&self->timer);
}

struct planlatch_link *loop_link_use(struct loop_link *self) {
    uv_timer_start(&self->timer, on_timer, 0, 0);
    return self->link;
}

void loop_link_hang_up(struct loop_link *self) {
    fd_watch_free(TAKE(self->connection));
    planlatch_link_hang_up(loop_link_use(self));
}
