#include "hook.h"

#include "calls.h"
#include "clients/agents/kit/hook.h"
#include "clients/agents/kit/settings/hook_settings.h"
#include "decision.h"
#include "events.h"
#include "notes.h"
#include "proto/fields.h"
#include "session_watch.h"

static bool is_of_plan(const struct hook_call *call) {
    return fields_is(call->event, "tool_name", CLAUDE_PLAN_TOOL);
}

static bool on_permission_request(struct hook_call *call, struct planlatch_error *error) {
    if (getenv(CLAUDE_HOSTED_VARIABLE))
        return true;
    return is_of_plan(call) ? claude_wait_for_plan(call, error) : claude_wait_for_tool(call, error);
}

static bool on_call_ended(struct hook_call *call, struct planlatch_error *error) {
    calls_note(call->event);
    bool plan_ran = is_of_plan(call) && fields_is(call->event, "hook_event_name", "PostToolUse");
    return !plan_ran || claude_on_plan_ran(call, error);
}

static bool on_batch_ended(struct hook_call *call, struct planlatch_error *error) {
    calls_note(call->event);
    return claude_on_post_tool_batch(call, error);
}

static bool on_stop(struct hook_call *call, struct planlatch_error *error) {
    return session_watch_ensure(call->socket, call->event, error);
}

static bool on_prompt(struct hook_call *call, struct planlatch_error *error) {
    return claude_watch_prompt(call, error) &&
           session_watch_ensure(call->socket, call->event, error);
}

static bool on_session_end(struct hook_call *call, struct planlatch_error *error) {
    session_watch_end(call->event);
    return claude_on_session_end(call, error);
}

/* Only events that every supported version knows: an unknown one stops Claude at a warning. Not
 * SessionStart, whose hooks add frames ahead of the first one that scripts read from stream-json.
 */
const struct hook_event claude_hook_events[] = {
    {"PreToolUse", claude_on_pre_tool_use, HOOK_BRIEF_SECONDS, true},
    {"PermissionRequest", on_permission_request, HOOK_WAITING_SECONDS, false},
    {"PostToolUse", on_call_ended, HOOK_BRIEF_SECONDS, true},
    {"PostToolUseFailure", on_call_ended, HOOK_BRIEF_SECONDS, false},
    {"PostToolBatch", on_batch_ended, HOOK_BRIEF_SECONDS, true},
    {"UserPromptSubmit", on_prompt, HOOK_BRIEF_SECONDS, true},
    {"Stop", on_stop, HOOK_BRIEF_SECONDS, true},
    {"SessionEnd", on_session_end, HOOK_BRIEF_SECONDS, true},
    {0},
};

bool claude_hook_run(const char *socket, struct planlatch_error *error) {
    json_auto_t *event = hook_read_event(error);
    if (!event)
        return false;
    const struct hook_event *known = claude_hook_events;
    while (known->name && !fields_is(event, "hook_event_name", known->name))
        known++;
    if (!known->name)
        return planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD,
                              "planlatch has no use for this event");
    notes_take(event);
    struct hook_call call = {.socket = socket, .event = event};
    bool ok = known->handle(&call, error);
    hook_reply_new(call.output);
    return ok;
}
