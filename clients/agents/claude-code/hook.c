#include "hook.h"

#include "clients/agents/kit/hook.h"
#include "decision.h"
#include "events.h"
#include "proto/fields.h"

#define BRIEF_SECONDS 10

/* Claude's default of ten minutes would end the wait. JavaScript timers hold at most 24.8 days. */
#define WAITING_SECONDS (24 * 24 * 60 * 60)

/* Only events that every supported version knows: an unknown one stops Claude at a warning. */
const struct hook_event claude_hook_events[] = {
    {"PreToolUse", claude_on_pre_tool_use, BRIEF_SECONDS, false, true},
    {"PermissionRequest", claude_on_permission_request, WAITING_SECONDS, true, false},
    {"PostToolUse", claude_on_post_tool_use, BRIEF_SECONDS, true, true},
    {"PostToolBatch", claude_on_post_tool_batch, BRIEF_SECONDS, false, true},
    {"UserPromptSubmit", claude_on_user_prompt_submit, BRIEF_SECONDS, false, false},
    {"SessionEnd", claude_on_session_end, BRIEF_SECONDS, false, true},
    {0},
};

static const struct hook_event *find_event(const json_t *event) {
    bool of_plan_tool = fields_is(event, "tool_name", CLAUDE_PLAN_TOOL);
    for (const struct hook_event *known = claude_hook_events; known->name; known++)
        if (fields_is(event, "hook_event_name", known->name))
            return of_plan_tool || !known->plan_tool_only ? known : NULL;
    return NULL;
}

bool claude_hook_run(const char *socket, struct planlatch_error *error) {
    json_auto_t *event = hook_read_event(error);
    if (!event)
        return false;
    const struct hook_event *known = find_event(event);
    if (!known)
        return planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD,
                              "planlatch has no use for this event or tool");
    struct hook_call call = {.socket = socket, .event = event};
    bool ok = known->handle(&call, error);
    hook_reply_new(call.output);
    return ok;
}

pid_t claude_process(void) {
    const char *setting = getenv("CLAUDE_PID");
    pid_t claude = setting ? (pid_t)strtol(setting, NULL, 10) : 0;
    return claude > 0 ? claude : 0;
}
