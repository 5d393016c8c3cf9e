#include "hook.h"

#include "clients/agents/kit/daemon/origin.h"
#include "clients/agents/kit/hooks/hook.h"
#include "clients/agents/kit/settings/hook_settings.h"
#include "decision.h"
#include "events.h"
#include "process.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* Only events that every supported version knows: an unknown one stops Claude at a warning. Not
 * SessionStart, whose hooks add frames ahead of the first one that scripts read from stream-json.
 */
const struct hook_event claude_hook_events[] = {
    {"PreToolUse", HOOK_BRIEF_SECONDS, true},
    {"PermissionRequest", HOOK_WAITING_SECONDS, false},
    {"Elicitation", HOOK_WAITING_SECONDS, false},
    {"PostToolUse", HOOK_BRIEF_SECONDS, true},
    {"PostToolUseFailure", HOOK_BRIEF_SECONDS, false},
    {"PostToolBatch", HOOK_BRIEF_SECONDS, true},
    {"UserPromptSubmit", HOOK_BRIEF_SECONDS, true},
    {"Stop", HOOK_BRIEF_SECONDS, true},
    {"StopFailure", HOOK_BRIEF_SECONDS, true},
    {"SessionEnd", HOOK_BRIEF_SECONDS, true},
    {0},
};

#define LISTENER_TITLE "planlatch mod"

static bool is_from_mod(const json_t *event) {
    static const char *const names[] = {NULL,
                                        CLAUDE_MOD_READY,
                                        CLAUDE_MOD_LISTEN,
                                        CLAUDE_MOD_STARTED,
                                        CLAUDE_MOD_ABORTED,
                                        CLAUDE_MOD_SUBMITTED};
    return fields_name_index(fields_peek(event, "hook_event_name"), names, COUNT_OF(names)) > 0;
}

static bool is_used(const json_t *event) {
    const struct hook_event *known = claude_hook_events;
    while (known->name && !fields_is(event, "hook_event_name", known->name))
        known++;
    return known->name || is_from_mod(event);
}

/* Where Claude does not name itself, init is no stand-in: the process would never end. */
static pid_t agent_process(void) {
    if (claude_process())
        return claude_process();
    return getppid() > 1 ? getppid() : getpid();
}

/* Two terminals may resume one session. A pipe's is found by its id alone. */
static char *name_of_session(const json_t *event) {
    const char *id = fields_peek(event, "session_id").data;
    if (!id || !*id)
        return NULL;
    return claude_has_terminal() ? alloc_format("%d/%s", claude_process(), id)
                                 : alloc_format("%s", id);
}

bool claude_hook_run(const char *socket, struct planlatch_error *error) {
    json_auto_t *event = hook_read_event(error);
    if (!event)
        return false;
    if (!is_used(event))
        return planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD,
                              "planlatch has no use for this event");
    bool asks = fields_is(event, "hook_event_name", "PermissionRequest") ||
                fields_is(event, "hook_event_name", "Elicitation");
    if (asks && getenv(CLAUDE_HOSTED_VARIABLE))
        return true;
    /* Two headless runs of one session share a process, and each is an agent. */
    if (claude_process() && fields_is(event, "hook_event_name", "UserPromptSubmit"))
        origin_set_agent(claude_process(), CLAUDE_VARIABLE);
    AUTO_FREE char *name = name_of_session(event);
    bool listens = fields_is(event, "hook_event_name", CLAUDE_MOD_LISTEN);
    if (listens)
        uv_set_process_title(LISTENER_TITLE);
    /* A new process could do nothing for these. */
    bool needs_old = listens || fields_is(event, "hook_event_name", CLAUDE_MOD_SUBMITTED) ||
                     fields_is(event, "hook_event_name", "SessionEnd");
    struct hook_target target = {
        CLAUDE_AGENT, name, socket, needs_old ? NULL : &claude_machine, agent_process(), listens};
    json_auto_t *reply = hook_ask(&target, event, error);
    /* A new process could not tell whether a dialog is still up, so a request is left to that. */
    if (!reply && !asks && !needs_old)
        reply = hook_ask(&target, event, error);
    const char *failure = fields_peek(reply, CLAUDE_FAILURE).data;
    if (failure)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "%s", failure);
    hook_reply_new(reply ? json_incref(reply) : claude_after_unchecked(event));
    return reply || needs_old;
}

json_t *claude_ask_session(const char *socket, const char *query, const json_t *event) {
    json_auto_t *asked = json_copy((json_t *)event);
    fields_put_new(asked, "hook_event_name", json_string(query));
    struct hook_target target = {CLAUDE_AGENT, fields_peek(event, "session_id").data, socket,
                                 .machine = NULL};
    return hook_ask(&target, asked, NULL);
}
