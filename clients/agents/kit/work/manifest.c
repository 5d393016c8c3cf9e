#include "manifest.h"

#include "proto/support/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

bool manifest_open(struct manifest *manifest, const char *folder, const char *name,
                   struct planlatch_error *error) {
    *manifest = (struct manifest){0};
    AUTO_FREE char *path = alloc_format("%s/%s", folder, name);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    char *data = fd >= 0 && fstat(fd, &status) == 0
                     ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                     : MAP_FAILED;
    if (data == MAP_FAILED)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot read %s: %s", path,
                              strerror(errno));
    size_t length = (size_t)status.st_size, heading_size = strlen(data) + 1;
    manifest->mapped = (struct planlatch_text){data, length};
    manifest->entries = (struct planlatch_text){data + heading_size, length - heading_size};
    manifest->heading.taken_at = strtoll(data, &data, 10);
    manifest->heading.last_change = strtoll(data, &data, 10);
    manifest->heading.branch = data + 1;
    return true;
}

void manifest_close(struct manifest *manifest) {
    if (manifest->mapped.data)
        munmap((void *)manifest->mapped.data, manifest->mapped.length);
}

struct entry manifest_next(struct planlatch_text *entries) {
    if (!entries->length)
        return (struct entry){0};
    const char *at = entries->data;
    struct entry entry = {0};
    for (; *at != ' '; at++)
        entry.mode = entry.mode << 3 | (unsigned)(*at - '0');
    const char *id = at + 1, *stamp = strchr(id, ' ') + 1;
    if (isupper((unsigned char)*id)) {
        entry.gap = *id;
    } else {
        entry.id = id;
        entry.id_length = (uint8_t)(stamp - 1 - id);
    }
    entry.stamp = *stamp == '0' ? 0 : strtoull(stamp, NULL, 16);
    entry.path = strchr(stamp, '\t') + 1;
    const char *next = strchr(entry.path, '\0') + 1;
    *entries = (struct planlatch_text){next, entries->length - (size_t)(next - entries->data)};
    return entry;
}

void manifest_add_heading(struct buffer *out, struct manifest_heading heading) {
    buffer_add_format(out, "%" PRId64 " %" PRId64 " %s%c", heading.taken_at, heading.last_change,
                      heading.branch, '\0');
}

void manifest_add(struct buffer *out, const struct entry *entry) {
    buffer_add_format(out, "%o %.*s %" PRIx64 "\t%s%c", entry->mode,
                      entry->gap ? 1 : entry->id_length, entry->gap ? &entry->gap : entry->id,
                      entry->stamp, entry->path, '\0');
}

void entry_add_for_index(struct buffer *out, const struct entry *entry) {
    struct entry merged = *entry;
    merged.stamp = 0;
    manifest_add(out, &merged);
}

bool entry_has_same_id(const struct entry *a, const struct entry *b) {
    return a->id && b->id && memcmp(a->id, b->id, a->id_length) == 0;
}

/* This is FNV-1a. */
uint64_t stamp_add(uint64_t stamp, const void *bytes, size_t length) {
    stamp ^= 14695981039346656037U;
    for (size_t i = 0; i < length; i++)
        stamp = (stamp ^ ((const unsigned char *)bytes)[i]) * 1099511628211U;
    return stamp ? stamp : 1;
}

uint64_t stamp_of_status(const struct stat *status) {
    char facts[160];
    int length =
        snprintf(facts, sizeof facts, "%jx %jx %jx.%lx %jx.%lx %x", (uintmax_t)status->st_size,
                 (uintmax_t)status->st_ino, (uintmax_t)status->st_mtim.tv_sec,
                 (unsigned long)status->st_mtim.tv_nsec, (uintmax_t)status->st_ctim.tv_sec,
                 (unsigned long)status->st_ctim.tv_nsec, (unsigned)status->st_mode);
    return stamp_add(0, facts, (size_t)length);
}

int64_t change_time_of(const struct stat *status) {
    return (int64_t)status->st_ctim.tv_sec * 1000 + status->st_ctim.tv_nsec / 1000000;
}
