#include "transcript.h"

#include "proto/fields.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

struct transcript transcript_from_end(const json_t *event) {
    struct transcript transcript = {.path = fields_peek(event, "transcript_path").data,
                                    .lines.limit = PLANLATCH_LINE_MAX};
    struct stat status;
    if (transcript.path && stat(transcript.path, &status) == 0)
        transcript.offset = status.st_size;
    return transcript;
}

void transcript_deinit(struct transcript *transcript) {
    planlatch_framer_deinit(&transcript->lines);
}

static bool read_more(struct transcript *transcript) {
    char bytes[65536];
    AUTO_CLOSE int fd =
        transcript->path ? open(transcript->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    ssize_t count = fd < 0 ? 0 : pread(fd, bytes, sizeof bytes, transcript->offset);
    if (count <= 0)
        return false;
    transcript->offset += count;
    return planlatch_framer_feed(&transcript->lines, bytes, (size_t)count);
}

json_t *transcript_next(struct transcript *transcript, const char *needle) {
    for (;;) {
        char *line;
        size_t length;
        enum planlatch_frame frame = planlatch_framer_next(&transcript->lines, &line, &length);
        if (frame == PLANLATCH_FRAME_NONE && !read_more(transcript))
            return NULL;
        if (frame != PLANLATCH_FRAME_LINE || !memmem(line, length, needle, strlen(needle)))
            continue;
        json_t *entry = planlatch_json_parse(line, length, JSON_DECODE_INT_AS_REAL, NULL);
        if (entry)
            return entry;
    }
}
