/* Not uv_listen: out of descriptors, that drops peers without a word, and can spin. */
#include "acceptor.h"

#include "daemon/log.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#define ACCEPTS_PER_WAKE 32
#define PAUSE_MS 100

static void refuse(int fd, const struct planlatch_error *error) {
    log_line(LOG_WARNING, "refused a connection: %s", error->message);
    json_auto_t *reply =
        json_pack("{ss sn so}", "jsonrpc", "2.0", "id", "error", planlatch_error_encode(error));
    size_t length;
    AUTO_FREE char *line = alloc_check(planlatch_message_dump(reply, &length));
    send(fd, line, length, MSG_NOSIGNAL);
    close(fd);
}

static void admit(struct acceptor *acceptor, int fd) {
    struct socket_peer peer = linux_socket_peer(fd);
    struct planlatch_error error;
    if (acceptor->owner_only && peer.uid != geteuid()) {
        planlatch_fail(&error, PLANLATCH_ERROR_NOT_ALLOWED,
                       "the control socket is for uid %u alone, not uid %u", geteuid(), peer.uid);
        refuse(fd, &error);
    } else if (acceptor->pool->count >= acceptor->connections_max) {
        planlatch_fail(&error, PLANLATCH_ERROR_LIMIT,
                       "this socket has %zu connections already, which is the limit",
                       acceptor->connections_max);
        refuse(fd, &error);
    } else {
        connection_open(acceptor->pool, fd, peer.pid);
    }
}

static void reserve_spare(struct acceptor *acceptor) {
    acceptor->spare_fd = linux_open_handle("/");
}

/* Gives up the spare descriptor for a moment, to tell one peer what is wrong. */
static bool refuse_with_spare(struct acceptor *acceptor) {
    struct planlatch_error error;
    planlatch_fail(&error, PLANLATCH_ERROR_LIMIT, "the daemon cannot take another connection: %s",
                   strerror(errno));
    cleanup_descriptor(&acceptor->spare_fd);
    int fd = linux_accept(acceptor->fd, false);
    if (fd >= 0)
        refuse(fd, &error);
    reserve_spare(acceptor);
    return fd >= 0;
}

static void resume(uv_timer_t *timer);

static void on_readable(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    struct acceptor *acceptor = handle->data;
    for (int i = 0; i < ACCEPTS_PER_WAKE; i++) {
        int fd = linux_accept(acceptor->fd, false);
        if (fd >= 0) {
            admit(acceptor, fd);
        } else if (errno == EAGAIN) {
            return;
        } else if (errno != ECONNABORTED && !refuse_with_spare(acceptor)) {
            uv_poll_stop(&acceptor->poll);
            uv_timer_start(&acceptor->pause, resume, PAUSE_MS, 0);
            return;
        }
    }
}

static void resume(uv_timer_t *timer) {
    struct acceptor *acceptor = timer->data;
    uv_poll_start(&acceptor->poll, UV_READABLE, on_readable);
}

void acceptor_start(struct acceptor *acceptor, uv_loop_t *loop) {
    reserve_spare(acceptor);
    uv_poll_init(loop, &acceptor->poll, acceptor->fd);
    uv_timer_init(loop, &acceptor->pause);
    acceptor->poll.data = acceptor->pause.data = acceptor;
    resume(&acceptor->pause);
}

void acceptor_close(struct acceptor *acceptor) {
    if (!acceptor->pool)
        return;
    uv_close((uv_handle_t *)&acceptor->poll, NULL);
    uv_close((uv_handle_t *)&acceptor->pause, NULL);
    cleanup_descriptor(&acceptor->spare_fd);
}
