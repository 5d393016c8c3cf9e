#include "lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int lock_take(const char *path, const char *what, struct planlatch_error *error) {
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0) {
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot use %s: %s", what, strerror(errno));
        return -1;
    }
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    if (errno == EWOULDBLOCK)
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "another planlatchd is already using %s",
                       what);
    else
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot lock %s: %s", what, strerror(errno));
    close(fd);
    return -1;
}
