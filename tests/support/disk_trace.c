/* For LD_PRELOAD. Appends to the file $DISK_TRACE all that the daemon does to its database and log,
 * and each acknowledgement that it sends, in the order of their happening. power_cut.mjs reads it.
 *
 * An entry is the line "WHAT NAME NUMBER LENGTH", and then that many bytes. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* No sync reaches the real disk, whose speed would decide when the log is emptied. */
#define SYNC_US 1000

/* ASan otherwise refuses to start behind a preloaded library. */
const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

static int trace_fd;

__attribute__((constructor)) static void open_trace(void) {
    const char *path = getenv("DISK_TRACE");
    trace_fd = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
}

static void trace(const char *what, const char *name, long number, const void *bytes,
                  size_t length) {
    if (!name)
        return;
    char line[96];
    int used = snprintf(line, sizeof line, "%s %s %ld %zu\n", what, name, number, length);
    struct iovec parts[] = {{line, (size_t)used}, {(void *)bytes, length}};
    if (syscall(SYS_writev, trace_fd, parts, 2) != (long)(used + length))
        abort();
}

static const char *traced_name(const char *path) {
    static const char *const names[] = {"planlatch", "planlatch.db", "planlatch.db-wal"};
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; slash && i < sizeof names / sizeof *names; i++)
        if (strcmp(slash + 1, names[i]) == 0)
            return names[i];
    return NULL;
}

static const char *name_of(int fd) {
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) < 0 ? NULL : traced_name(path);
}

ssize_t pwrite64(int fd, const void *bytes, size_t length, off64_t offset) {
    ssize_t written = syscall(SYS_pwrite64, fd, bytes, length, offset);
    if (written > 0)
        trace("write", name_of(fd), offset, bytes, (size_t)written);
    return written;
}

int ftruncate64(int fd, off64_t length) {
    int result = (int)syscall(SYS_ftruncate, fd, length);
    trace("truncate", name_of(fd), length, NULL, 0);
    return result;
}

int unlink(const char *path) {
    int result = unlinkat(AT_FDCWD, path, 0);
    if (result == 0)
        trace("unlink", traced_name(path), 0, NULL, 0);
    return result;
}

int fdatasync(int fd) {
    trace("sync", name_of(fd), gettid(), NULL, 0);
    usleep(SYNC_US);
    trace("synced", name_of(fd), gettid(), NULL, 0);
    return 0;
}

int fsync(int fd) {
    return fdatasync(fd);
}

ssize_t write(int fd, const void *bytes, size_t length) {
    static const char acknowledgement[] = "\"result\":{\"success\":true,";
    if (memmem(bytes, length < 100 ? length : 100, acknowledgement, strlen(acknowledgement)))
        trace("acknowledge", "-", 0, bytes, length);
    ssize_t (*real)(int, const void *, size_t) = dlsym(RTLD_NEXT, "write");
    return real(fd, bytes, length);
}
