#include "reserve.h"

#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

/* Overwriting a plan passes all of it through the log, and this covers the longest. */
#define RESERVE_MAX ((size_t)12 << 20)
#define SHARE_OF_DISK 4
#define STEP_BYTES ((off_t)64 << 10)
#define LAST_STEP_BYTES 4096

static size_t size_for(const char *folder) {
    struct statvfs disk;
    if (statvfs(folder, &disk) < 0 || !disk.f_blocks)
        return RESERVE_MAX;
    size_t share = disk.f_blocks * disk.f_frsize / SHARE_OF_DISK;
    return share < RESERVE_MAX ? share : RESERVE_MAX;
}

struct reserve reserve_of(const char *folder) {
    return (struct reserve){alloc_format("%s/reserve", folder), size_for(folder)};
}

bool reserve_has_room_beside(const char *folder, size_t bytes) {
    struct statvfs disk;
    return statvfs(folder, &disk) < 0 || !disk.f_blocks || disk.f_bavail * disk.f_frsize >= bytes;
}

void reserve_fill(const struct reserve *reserve) {
    AUTO_CLOSE int fd =
        open(reserve->path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    off_t held = lseek(fd, 0, SEEK_END);
    for (off_t step = STEP_BYTES; held >= 0 && step >= LAST_STEP_BYTES; step /= 2)
        while (held < (off_t)reserve->size && linux_allocate(fd, held, step, true))
            held += step;
}

bool reserve_is_filled(const struct reserve *reserve) {
    struct stat file;
    return stat(reserve->path, &file) == 0 && (size_t)file.st_size >= reserve->size;
}

void reserve_release(const struct reserve *reserve) {
    unlink(reserve->path);
}
