#include "proxy_socket.h"

#include "proto/support/alloc.h"
#include "proto/support/stale_socket.h"

#include <errno.h>
#include <libgen.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/stat.h>

static bool fail_to_listen(const char *path, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot listen on %s: %s", path,
                          strerror(errno));
}

static bool check_folder(const char *path, struct planlatch_error *error) {
    AUTO_FREE char *copy = alloc_format("%s", path);
    const char *folder = dirname(copy);
    struct stat status;
    if (stat(folder, &status) < 0)
        return fail_to_listen(path, error);
    if (status.st_mode & S_IWOTH || (status.st_uid != geteuid() && status.st_uid != 0))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "another user can write in %s, and so could take the socket's place; "
                              "give the proxy's socket a folder of your own",
                              folder);
    return true;
}

bool proxy_socket_open(struct proxy_socket *proxy, const char *path,
                       struct planlatch_error *error) {
    struct sockaddr_un address;
    if (!planlatch_socket_address(&address, path, error) || !check_folder(path, error) ||
        !stale_socket_remove(&address, "another program", error))
        return false;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* The proxy is usually another user. No thread runs yet, so the mask affects nothing else. */
    mode_t mask = umask(0111);
    bool ok = fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
              listen(fd, SOMAXCONN) == 0;
    umask(mask);
    if (ok) {
        *proxy = (struct proxy_socket){path, fd};
        return true;
    }
    fail_to_listen(path, error);
    cleanup_descriptor(&fd);
    return false;
}

void proxy_socket_close(struct proxy_socket *proxy) {
    if (!proxy->path)
        return;
    unlink(TAKE(proxy->path));
    close(proxy->fd);
}
