#include "listener.h"

#include "daemon/lock.h"
#include "daemon/log.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/support/stale_socket.h"

#include <errno.h>
#include <libgen.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>

#define ACCEPTS_PER_WAKE 32
#define PAUSE_MS 100

static int new_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static ino_t inode_at(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_ino : 0;
}

static bool take_lock(struct listener *listener, struct planlatch_error *error) {
    AUTO_FREE char *lock_path = alloc_format("%s.lock", listener->path);
    AUTO_FREE char *what = alloc_format("the socket %s", listener->path);
    listener->lock_fd = lock_take(lock_path, what, error);
    return listener->lock_fd >= 0;
}

bool listener_bind(struct listener *listener, bool locked, struct planlatch_error *error) {
    struct sockaddr_un address;
    AUTO_FREE char *folder = alloc_check(strdup(listener->path));
    if (!planlatch_socket_address(&address, listener->path, error) ||
        !planlatch_make_dirs(dirname(folder), error))
        return false;

    if ((locked && !take_lock(listener, error)) ||
        !stale_socket_remove(&address, "another planlatchd, or systemd for it,", error))
        return false;

    listener->fd = new_socket();
    mode_t mask = umask(~(S_IRUSR | S_IWUSR) & 0777);
    if (bind(listener->fd, (struct sockaddr *)&address, sizeof address) == 0)
        listener->inode = inode_at(listener->path);
    umask(mask);
    return (listener->inode && listen(listener->fd, SOMAXCONN) == 0) ||
           planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot listen on %s: %s", listener->path,
                          strerror(errno));
}

static void refuse(int fd, const struct planlatch_error *error) {
    log_line(LOG_WARNING, "refused a connection: %s", error->message);
    json_auto_t *reply =
        json_pack("{ss sn so}", "jsonrpc", "2.0", "id", "error", planlatch_error_encode(error));
    size_t length;
    AUTO_FREE char *line = alloc_check(planlatch_message_dump(reply, &length));
    send(fd, line, length, MSG_NOSIGNAL);
    close(fd);
}

static void admit(struct listener *listener, int fd) {
    struct socket_peer peer = linux_socket_peer(fd);
    struct planlatch_error error;
    if (listener->owner_only && peer.uid != geteuid()) {
        planlatch_fail(&error, PLANLATCH_ERROR_NOT_ALLOWED,
                       "the control socket is for uid %u alone, not uid %u", geteuid(), peer.uid);
        refuse(fd, &error);
    } else if (listener->pool->count >= listener->connections_max) {
        planlatch_fail(&error, PLANLATCH_ERROR_LIMIT,
                       "this socket has %zu connections already, which is the limit",
                       listener->connections_max);
        refuse(fd, &error);
    } else {
        connection_open(listener->pool, fd, peer.pid);
    }
}

static void reserve_spare(struct listener *listener) {
    listener->spare_fd = linux_open_handle("/");
}

/* Gives up the spare descriptor for a moment, to tell one peer what is wrong. */
static bool refuse_with_spare(struct listener *listener) {
    struct planlatch_error error;
    planlatch_fail(&error, PLANLATCH_ERROR_LIMIT, "the daemon cannot take another connection: %s",
                   strerror(errno));
    cleanup_descriptor(&listener->spare_fd);
    int fd = linux_accept(listener->fd, false);
    if (fd >= 0)
        refuse(fd, &error);
    reserve_spare(listener);
    return fd >= 0;
}

static void resume(uv_timer_t *timer);

static void on_readable(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    struct listener *listener = handle->data;
    for (int i = 0; i < ACCEPTS_PER_WAKE; i++) {
        int fd = linux_accept(listener->fd, false);
        if (fd >= 0) {
            admit(listener, fd);
        } else if (errno == EAGAIN) {
            return;
        } else if (errno != ECONNABORTED && !refuse_with_spare(listener)) {
            uv_poll_stop(&listener->poll);
            uv_timer_start(&listener->pause, resume, PAUSE_MS, 0);
            return;
        }
    }
}

static void resume(uv_timer_t *timer) {
    struct listener *listener = timer->data;
    uv_poll_start(&listener->poll, UV_READABLE, on_readable);
}

/* Not uv_listen: out of descriptors, that drops peers without a word, and can spin. */
void listener_start(struct listener *listener, uv_loop_t *loop) {
    reserve_spare(listener);
    uv_poll_init(loop, &listener->poll, listener->fd);
    uv_timer_init(loop, &listener->pause);
    listener->poll.data = listener->pause.data = listener;
    resume(&listener->pause);
}

void listener_close(struct listener *listener) {
    if (listener->pool) {
        uv_close((uv_handle_t *)&listener->poll, NULL);
        uv_close((uv_handle_t *)&listener->pause, NULL);
    }
    /* systemd replaces a socket file without asking, and the new one is not ours to remove. */
    if (listener->inode && listener->inode == inode_at(listener->path))
        unlink(listener->path);
    cleanup_descriptor(&listener->fd);
    cleanup_descriptor(&listener->lock_fd);
    cleanup_descriptor(&listener->spare_fd);
    free(listener->path);
}
