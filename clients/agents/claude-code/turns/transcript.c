#include "transcript.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/kit/hooks/line_tail.h"
#include "proto/fields.h"

static const json_t *blocks_of(const json_t *entry) {
    return json_object_get(json_object_get(entry, "message"), "content");
}

bool transcript_is_rejection(const json_t *entry, const json_t **call_id) {
    *call_id = json_object_get(json_array_get(blocks_of(entry), 0), "tool_use_id");
    return fields_is(entry, "toolDenialKind", "user-rejected");
}

/* Each block of a message is an entry of its own. */
bool transcript_call_follows_plan(const json_t *event) {
    AUTO_LINE_TAIL struct line_tail transcript =
        line_tail_at_end(fields_peek(event, "transcript_path").data);
    off_t enough = 2 * PLANLATCH_LINE_MAX;
    transcript.offset = transcript.offset > enough ? transcript.offset - enough : 0;
    json_auto_t *message_of_plan = NULL;
    for (;;) {
        json_auto_t *entry = line_tail_next(&transcript, "\"tool_use\"");
        if (!entry)
            return false;
        json_t *message = json_object_get(json_object_get(entry, "message"), "id");
        size_t i;
        const json_t *block;
        json_array_foreach (blocks_of(entry), i, block) {
            if (json_equal(json_object_get(block, "id"), json_object_get(event, "tool_use_id")))
                return json_equal(message, message_of_plan);
            if (fields_is(block, "name", CLAUDE_PLAN_TOOL)) {
                json_decref(message_of_plan);
                message_of_plan = json_incref(message);
            }
        }
    }
}

const json_t *transcript_words(const json_t *entry) {
    const json_t *text = json_object_get(json_array_get(blocks_of(entry), 0), "text");
    return json_string_length(text) ? text : NULL;
}

bool transcript_blocks_stop(const json_t *entry) {
    const json_t *attachment = json_object_get(entry, "attachment");
    /* A hook that exits with 2 leaves only its feedback. */
    return fields_is(json_object_get(entry, "hookFeedback"), "event", "Stop") ||
           (fields_is(attachment, "type", "hook_blocking_error") &&
            fields_is(attachment, "hookEvent", "Stop"));
}

bool transcript_summary_adds_context(const json_t *summary) {
    return json_array_size(json_object_get(summary, "hookAdditionalContext")) > 0;
}
