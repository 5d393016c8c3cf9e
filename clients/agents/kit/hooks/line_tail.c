#include "line_tail.h"

#include "proto/support/alloc.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

struct line_tail line_tail_at_end(const char *path) {
    struct line_tail tail = {.path = path ? alloc_format("%s", path) : NULL,
                             .lines.limit = PLANLATCH_LINE_MAX};
    struct stat status;
    if (tail.path && stat(tail.path, &status) == 0)
        tail.offset = status.st_size;
    return tail;
}

void line_tail_deinit(struct line_tail *tail) {
    free(TAKE(tail->path));
    planlatch_framer_deinit(&tail->lines);
}

static bool read_more(struct line_tail *tail) {
    char bytes[65536];
    AUTO_CLOSE int fd = tail->path ? open(tail->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    ssize_t count = fd < 0 ? 0 : pread(fd, bytes, sizeof bytes, tail->offset);
    if (count <= 0)
        return false;
    tail->offset += count;
    return planlatch_framer_feed(&tail->lines, bytes, (size_t)count);
}

json_t *line_tail_next(struct line_tail *tail, const char *needle) {
    for (;;) {
        char *line;
        size_t length;
        enum planlatch_frame frame = planlatch_framer_next(&tail->lines, &line, &length);
        if (frame == PLANLATCH_FRAME_NONE && !read_more(tail))
            return NULL;
        if (frame != PLANLATCH_FRAME_LINE || !memmem(line, length, needle, strlen(needle)))
            continue;
        json_t *entry = planlatch_json_parse(line, length, JSON_DECODE_INT_AS_REAL, NULL);
        if (entry)
            return entry;
    }
}
