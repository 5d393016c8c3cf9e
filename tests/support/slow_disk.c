/* A slow disk, for LD_PRELOAD. Each fsync and fdatasync obeys those of these that are set:
 *
 *   SLOW_DISK_LOG       a file that gets the line "THREAD PATH" as the sync starts
 *   SLOW_DISK_GATE      a file: the sync waits for as long as it exists
 *   SLOW_DISK_MS        the sync then waits for that many milliseconds
 *
 * The main thread's id is the process's. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* ASan otherwise refuses to start behind a preloaded library. */
const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

static void sleep_ms(long ms) {
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) < 0 && errno == EINTR)
        continue;
}

/* Calls the kernel directly: ThreadSanitizer would take a shared file for an ordering of threads.
 */
static void log_sync(const char *log, int fd) {
    if (!log)
        return;
    char link[32], path[PATH_MAX] = "", line[PATH_MAX + 128];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    long file = syscall(SYS_openat, AT_FDCWD, log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (file < 0 || readlink(link, path, sizeof path - 1) < 0) {
        perror("slow_disk");
        abort();
    }
    syscall(SYS_write, file, line, snprintf(line, sizeof line, "%d %s\n", gettid(), path));
    syscall(SYS_close, file);
}

static int sync_slowly(long call, int fd) {
    const char *gate = getenv("SLOW_DISK_GATE"), *delay = getenv("SLOW_DISK_MS");
    log_sync(getenv("SLOW_DISK_LOG"), fd);

    while (gate && access(gate, F_OK) == 0)
        sleep_ms(2);
    if (delay)
        sleep_ms(strtol(delay, NULL, 10));
    return (int)syscall(call, fd);
}

int fsync(int fd) {
    return sync_slowly(SYS_fsync, fd);
}

int fdatasync(int fd) {
    return sync_slowly(SYS_fdatasync, fd);
}
