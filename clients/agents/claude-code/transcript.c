#include "transcript.h"

#include "proto/fields.h"
#include "proto/support/deadline.h"

#include <poll.h>

/* Claude writes its transcript in batches, and one may end between two calls of a message. A call
 * has a `stop_reason` only if its message had ended when it was written. */
#define WRITE_DELAY_MAX_MS 2000
#define LOOK_EVERY_MS 50

struct line_tail transcript_from_end(const json_t *event) {
    return line_tail_at_end(fields_peek(event, "transcript_path").data);
}

bool transcript_has_rejection(struct line_tail *transcript) {
    for (;;) {
        json_auto_t *entry = line_tail_next(transcript, "\"toolDenialKind\"");
        if (!entry)
            return false;
        if (fields_is(entry, "toolDenialKind", "user-rejected"))
            return true;
    }
}

bool transcript_may_have_calls_after(const json_t *event, const char *tool_use_id) {
    AUTO_LINE_TAIL struct line_tail transcript = transcript_from_end(event);
    transcript.offset = 0;
    bool is_past_it = false, message_had_ended = false;
    int64_t written_by = deadline_in(WRITE_DELAY_MAX_MS);
    for (;;) {
        json_auto_t *entry = line_tail_next(&transcript, is_past_it ? "\"tool_use\"" : tool_use_id);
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
