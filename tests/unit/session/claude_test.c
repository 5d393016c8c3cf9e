#include "clients/agents/claude-code/events.h"
#include "proto/fields.h"
#include "world.h"

#include <sys/stat.h>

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
#define FAILURE(kind) "'error':'" kind "','last_assistant_message':'API Error'"
#define IN_NEXT_TURN(name, members)                                                                \
    "h{'session_id':'s','prompt_id':'q','hook_event_name':'" name "'," members "}"
#define MOD(name, members) "h{'session_id':'s','hook_event_name':'planlatch." name "'" members "}"
#define LISTEN MOD("listen", "")
#define STARTED MOD("started", ",'prompt_id':'p'")

/* What Claude's status file says from now on, and the transcript's entries. */
#define STATUS(status) "m{'sessionId':'s','status':'" status "','statusUpdatedAt':99999999999999}"
#define ENTRY(members) "t{'timestamp':'2999-01-01T00:00:00.000Z'," members "}"
#define SUMMARY(count) ENTRY("'subtype':'stop_hook_summary','hookCount':" #count)
#define BLOCK ENTRY("'attachment':{'type':'hook_blocking_error','hookEvent':'Stop'}")
#define FEEDBACK ENTRY("'type':'user','isMeta':true,'hookFeedback':{'event':'Stop'}")
#define REQUEST ENTRY("'type':'api-request','requestDigest':'d'")
#define SAYS ENTRY("'type':'assistant','message':{'content':[{'text':'So far'}]}")
#define NO_TURN "{'none':true}"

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

    /* A Stop waits for the other hooks, unless the last one had none. */
    {{STATUS("busy"), PROMPT, STOP, "w"}, "[]", 0, "{'state':'working'}", NO_TURN},
    {{STATUS("busy"), PROMPT, STOP, FEEDBACK, SUMMARY(2), "w"},
     "[]",
     0,
     "{'state':'working'}",
     NO_TURN},
    {{STATUS("busy"), PROMPT, STOP, BLOCK, SUMMARY(2), STATUS("idle"), "w"},
     "[]",
     0,
     "{'outcome':'stopped'}",
     NO_TURN},
    {{STATUS("busy"), PROMPT, STOP, SUMMARY(1), IN_NEXT_TURN("UserPromptSubmit", "'prompt':'More'"),
      IN_NEXT_TURN("Stop", "'last_assistant_message':'Also done.'")},
     "['withdrawn', '']",
     0,
     "{'state':'idle', 'prompt':'More'}",
     "{'message':'Also done.'}"},
    {{STATUS("busy"), PROMPT, STOP, SUMMARY(1), IN_NEXT_TURN("UserPromptSubmit", "'prompt':'More'"),
      IN_NEXT_TURN("Stop", "'last_assistant_message':'Also done.'"), BLOCK, SUMMARY(2)},
     "['withdrawn', 'withdrawn']",
     0,
     "{'state':'working'}",
     "{}"},
    /* A second Stop and /compact are no news. */
    {{STATUS("busy"), PROMPT, STOP, STATUS("idle"), STOP, STATUS("busy"), STATUS("idle"), "w"},
     "['']",
     0,
     "{'outcome':'finished'}",
     "{'outcome':'finished', 'message':'Done.'}"},

    /* A failure counts even if Claude was never seen at work, or is idle before its hook runs. */
    {{STATUS("idle"), PROMPT, STOP, "w", IN_NEXT_TURN("UserPromptSubmit", "'prompt':'More'"), "w",
      IN_NEXT_TURN("StopFailure", FAILURE("server_error"))},
     "['withdrawn', '']",
     0,
     "{'outcome':'failed', 'prompt':'More', 'message':'API Error'}",
     "{'outcome':'failed', 'error':'API Error'}"},
    {{PROMPT, IN_NEXT_TURN("UserPromptSubmit", "'prompt':'More'"),
      HOOK("StopFailure", FAILURE("server_error"))},
     "[]",
     0,
     "{'state':'working'}",
     NO_TURN},
    {{PROMPT, HOOK("StopFailure", FAILURE("rate_limit")),
      ENTRY("'type':'assistant','isApiErrorMessage':true,"
            "'quotaLimits':{'status':'rejected','resetsAt':86400}")},
     "['']",
     0,
     "{'outcome':'failed'}",
     "{'retryAt':'1970-01-02T00:00:00.000Z'}"},
    {{PROMPT, HOOK("StopFailure", FAILURE("rate_limit")), "w"},
     "['']",
     0,
     "{'outcome':'failed'}",
     "{'error':'API Error'}"},
    {{PROMPT, REQUEST, REQUEST, REQUEST}, "[]", 0, "{'activity':'Retrying, attempt 3'}", NO_TURN},

    /* A reply is applied only on the mod's word for that very reply. */
    {{PROMPT, LISTEN, STOP, "r", LISTEN, MOD("submitted", ",'number':1")},
     "['applied']",
     0,
     "{'canStop':true}",
     "{'canReply':true, 'commandMarks':'/'}"},
    {{PROMPT, LISTEN, STOP, "r", MOD("submitted", ",'number':0")}, "['']", 0, "{}", "{}"},
    {{PROMPT, LISTEN, STOP, "r", MOD("submitted", ",'number':1,'failure':'Blocked'")},
     "['Blocked', '']",
     0,
     "{'state':'idle'}",
     "{'outcome':'failed'}"},
    {{PROMPT, LISTEN, STOP, "r", HOOK("SessionEnd", "'reason':'other'")},
     "['the session ended before the agent had confirmed it']",
     0,
     "{}",
     "{'outcome':'finished'}"},
    {{PROMPT, LISTEN, STOP, "k", "r"},
     "['withdrawn', '']",
     0,
     "{'state':'idle'}",
     "{'quiet':true}"},

    {{STATUS("busy"), PROMPT, LISTEN, STARTED, SAYS, HOOK("PreToolUse", COMMAND), "s",
      STATUS("shell"), "w"},
     "['']",
     0,
     "{'activity':'Still running: ls'}",
     "{'outcome':'stopped', 'message':'So far'}"},
    /* A subagent in the background keeps Claude busy. */
    {{STATUS("busy"), PROMPT, LISTEN, STARTED, "s", MOD("aborted", ",'prompt_id':'p'"), "w"},
     "['']",
     0,
     "{'state':'idle'}",
     "{'outcome':'stopped'}"},
};

static char folder[] = "/tmp/planlatch-test-XXXXXX";
static char status_path[64];

static void write_status(const json_t *status) {
    ck_assert_int_eq(json_dump_file(status, status_path, 0), 0);
}

static void begin(void) {
    setenv("CLAUDE_PID", FORMATTED("%d", getpid()), 1);
    setenv("CLAUDE_CODE_SESSION_ATTENDED", "1", 1);
    strcpy(folder + strlen(folder) - strlen("XXXXXX"), "XXXXXX");
    ck_assert(mkdtemp(folder) && mkdir(FORMATTED("%s/sessions", folder), 0700) == 0);
    snprintf(status_path, sizeof status_path, "%s/sessions/%d.json", folder, getpid());
    setenv("CLAUDE_CONFIG_DIR", folder, 1);
}

static void end(void) {
    unlink(status_path);
    rmdir(FORMATTED("%s/sessions", folder));
    rmdir(folder);
}

static bool grants(const json_t *sent) {
    return fields_is(json_object_get(json_object_get(sent, "hookSpecificOutput"), "decision"),
                     "behavior", "allow");
}

static const struct played_agent claude = {&claude_machine, begin, write_status, end,
                                           .grants = grants};

PLAY_STORIES(claude, stories)
