#include "hook.h"

#include "decision.h"
#include "events.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <planlatch/framing.h>

#define EVENT_BYTES_MAX ((size_t)64 << 20)
#define BRIEF_SECONDS 10

/* Claude's default of ten minutes would end the wait. JavaScript timers hold at most 24.8 days. */
#define WAITING_SECONDS (24 * 24 * 60 * 60)

/* Only events that every supported version knows: an unknown one stops Claude at a warning. */
const struct hook_event claude_hook_events[] = {
    {"PreToolUse", claude_on_pre_tool_use, true, BRIEF_SECONDS, true},
    {"PermissionRequest", claude_on_permission_request, true, WAITING_SECONDS, false},
    {"PostToolUse", claude_on_post_tool_use, true, BRIEF_SECONDS, true},
    {"PostToolBatch", claude_on_post_tool_batch, false, BRIEF_SECONDS, false},
    {"UserPromptSubmit", claude_on_user_prompt_submit, false, BRIEF_SECONDS, false},
    {"SessionEnd", claude_on_session_end, false, BRIEF_SECONDS, true},
    {0},
};

static const struct hook_event *find_event(const json_t *event) {
    bool of_plan_tool = planlatch_text_is(fields_peek(event, "tool_name"), CLAUDE_PLAN_TOOL);
    for (const struct hook_event *known = claude_hook_events; known->name; known++)
        if (planlatch_text_is(fields_peek(event, "hook_event_name"), known->name))
            return of_plan_tool || !known->plan_tool_only ? known : NULL;
    return NULL;
}

static json_t *read_event(struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents input = {0};
    if (!file_read_fd(STDIN_FILENO, "the hook's input", EVENT_BYTES_MAX, &input, error))
        return NULL;
    /* Other tools' input may hold integers too large for jansson. */
    return planlatch_json_parse(input.data, input.length, JSON_DECODE_INT_AS_REAL, error);
}

bool claude_hook_run(const char *socket, struct planlatch_error *error) {
    json_auto_t *event = read_event(error);
    if (!event)
        return false;
    const struct hook_event *known = find_event(event);
    struct hook_call call = {.socket = socket, .event = event};
    bool ok = known ? known->handle(&call, error)
                    : planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD,
                                     "planlatch has no use for this event or tool");
    json_auto_t *output = call.output;
    if (ok && output) {
        size_t length;
        AUTO_FREE char *line = alloc_check(planlatch_message_dump(output, &length));
        file_write_fd(STDOUT_FILENO, (struct planlatch_text){line, length});
    }
    return ok;
}
