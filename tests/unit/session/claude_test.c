#include "clients/agents/claude-code/events.h"
#include "proto/fields.h"
#include "world.h"

#define HOOK(name, members)                                                                        \
    "h{'session_id':'s','prompt_id':'p','hook_event_name':'" name "'," members "}"
#define PLAN "'tool_name':'ExitPlanMode','tool_input':{'plan':'# Plan'}"
#define COMMAND "'tool_name':'Bash','tool_input':{'command':'ls'}"
#define PROMPT HOOK("UserPromptSubmit", "'prompt':'Add a cache'")
#define PROPOSE HOOK("PreToolUse", "'tool_use_id':'t'," PLAN), HOOK("PermissionRequest", PLAN)
#define READS(text)                                                                                \
    HOOK("PostToolUse",                                                                            \
         "'tool_use_id':'t','permission_mode':'default','tool_response':{'plan':'" text            \
         "'}," PLAN)
#define STOP HOOK("Stop", "'last_assistant_message':'Done.'")

static const struct played_story stories[] = {
    {{PROMPT, PROPOSE, "y", READS("# Plan"), HOOK("PermissionRequest", COMMAND), "y",
      HOOK("PostToolUse", COMMAND), STOP},
     "['applied', 'applied']",
     2,
     "{'state':'idle', 'message':'Done.', 'prompt':'Add a cache'}"},
    {{PROMPT, PROPOSE, "y", READS("# Another")},
     "['the plan changed after it was shown']",
     1,
     "{'state':'working'}"},
    {{PROMPT, PROPOSE, "k", "t{'toolDenialKind':'user-rejected'}", "w", "y"},
     "['withdrawn']",
     0,
     "{'state':'working'}"},
    {{PROMPT, HOOK("PermissionRequest", COMMAND), HOOK("PostToolUse", COMMAND), "y", STOP,
      HOOK("SessionEnd", "'reason':'other'")},
     "['withdrawn']",
     0,
     "{'state':'idle'}"},
};

static void begin(void) {
    setenv("CLAUDE_PID", FORMATTED("%d", getpid()), 1);
    setenv("CLAUDE_CODE_SESSION_ATTENDED", "1", 1);
    setenv("CLAUDE_CONFIG_DIR", "/nonexistent", 1);
}

static bool grants(const json_t *sent) {
    return fields_is(json_object_get(json_object_get(sent, "hookSpecificOutput"), "decision"),
                     "behavior", "allow");
}

static const struct played_agent claude = {&claude_machine, begin, .grants = grants};

PLAY_STORIES(claude, stories)
