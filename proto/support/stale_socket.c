#include "stale_socket.h"

#include "cleanup.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool stale_socket_remove(const struct sockaddr_un *address, const char *rival,
                         struct planlatch_error *error) {
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) < 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%s exists and is not a socket", path);
    AUTO_CLOSE int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connect(probe, (const struct sockaddr *)address, sizeof *address) == 0 || errno == EAGAIN)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%s is already listening on %s", rival,
                              path);
    return (errno == ECONNREFUSED && unlink(path) == 0) ||
           planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot replace %s: %s", path,
                          strerror(errno));
}
