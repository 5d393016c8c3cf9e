#include "listener.h"

#include "daemon/lock.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <libgen.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>

static int new_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static bool remove_stale(const struct sockaddr_un *address, struct planlatch_error *error) {
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) < 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%s exists and is not a socket", path);
    AUTO_CLOSE int probe = new_socket();
    if (connect(probe, (const struct sockaddr *)address, sizeof *address) == 0 || errno == EAGAIN)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "another planlatchd, or systemd for it, is already listening on %s",
                              path);
    return (errno == ECONNREFUSED && unlink(path) == 0) ||
           planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot replace %s: %s", path,
                          strerror(errno));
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

    if ((locked && !take_lock(listener, error)) || !remove_stale(&address, error))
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

void listener_deinit(struct listener *listener) {
    /* systemd replaces a socket file without asking, and then it is no longer ours. */
    if (listener->inode && listener->inode == inode_at(listener->path))
        unlink(listener->path);
    cleanup_descriptor(&listener->fd);
    cleanup_descriptor(&listener->lock_fd);
    free(listener->path);
    *listener = LISTENER_NONE;
}
