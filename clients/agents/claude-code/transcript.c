#include "transcript.h"

#include "proto/fields.h"
#include "proto/support/deadline.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>

/* Claude writes its transcript in batches, and one may end between two calls of a message. A call
 * has a `stop_reason` only if its message had ended when it was written. */
#define WRITE_DELAY_MAX_MS 2000
#define LOOK_EVERY_MS 50

struct transcript transcript_from_end(const json_t *event) {
    return transcript_at_end(fields_peek(event, "transcript_path").data);
}

struct transcript transcript_at_end(const char *path) {
    struct transcript transcript = {.path = path, .lines.limit = PLANLATCH_LINE_MAX};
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

bool transcript_has_rejection(struct transcript *transcript) {
    for (;;) {
        json_auto_t *entry = transcript_next(transcript, "\"toolDenialKind\"");
        if (!entry)
            return false;
        if (fields_is(entry, "toolDenialKind", "user-rejected"))
            return true;
    }
}

bool transcript_may_have_calls_after(const json_t *event, const char *tool_use_id) {
    AUTO_TRANSCRIPT struct transcript transcript = transcript_from_end(event);
    transcript.offset = 0;
    bool is_past_it = false, message_had_ended = false;
    int64_t written_by = deadline_in(WRITE_DELAY_MAX_MS);
    for (;;) {
        json_auto_t *entry =
            transcript_next(&transcript, is_past_it ? "\"tool_use\"" : tool_use_id);
        if (!entry && !message_had_ended && deadline_left(written_by)) {
            poll(NULL, 0, LOOK_EVERY_MS);
            continue;
        }
        if (!entry)
            return !is_past_it;
        size_t i;
        const json_t *block, *message = json_object_get(entry, "message");
        json_array_foreach (json_object_get(message, "content"), i, block) {
            if (!fields_is(block, "type", "tool_use"))
                continue;
            if (fields_is(block, "id", tool_use_id))
                is_past_it = true;
            else if (is_past_it)
                return true;
        }
        message_had_ended |= is_past_it && fields_peek(message, "stop_reason").data;
    }
}
