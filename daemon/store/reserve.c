#include "reserve.h"

#include "proto/support/cleanup.h"
#include "proto/support/linux.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

/* Overwriting a plan passes all of it through the log, and this covers the longest. */
#define RESERVE_MAX ((size_t)12 << 20)
#define SHARE_OF_DISK 4
#define STEP_BYTES ((off_t)64 << 10)

size_t reserve_size_for(const char *folder) {
    struct statvfs disk;
    if (statvfs(folder, &disk) < 0 || !disk.f_blocks)
        return RESERVE_MAX;
    size_t share = disk.f_blocks * disk.f_frsize / SHARE_OF_DISK;
    return share < RESERVE_MAX ? share : RESERVE_MAX;
}

bool reserve_has_room_beside(const char *folder, size_t bytes) {
    struct statvfs disk;
    return statvfs(folder, &disk) < 0 || !disk.f_blocks || disk.f_bavail * disk.f_frsize >= bytes;
}

void reserve_fill(const char *path, size_t size) {
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    off_t held = lseek(fd, 0, SEEK_END);
    while (held >= 0 && held < (off_t)size && linux_allocate(fd, held, STEP_BYTES, true))
        held += STEP_BYTES;
}

void reserve_release(const char *path) {
    unlink(path);
}
