#include "clients/agents/qwen/dual_output.h"
#include "clients/agents/qwen/events.h"
#include "clients/agents/qwen/headless.h"
#include "proto/fields.h"
#include "world.h"

#define HOOK(name, members) "h{'session_id':'s','hook_event_name':'" name "'," members "}"
#define PROMPT(text) HOOK("UserPromptSubmit", "'prompt':'" text "','submitted_prompt':'" text "'")
#define ASKS(id, request)                                                                          \
    "t{'type':'control_request','request_id':'" id "','request':{" request "}}"
#define PLAN ASKS("1", "'tool_name':'exit_plan_mode','input':{'plan':'# Plan'}")
#define COMMAND ASKS("2", "'tool_name':'run_shell_command','input':{'command':'ls'}")
#define VERDICT(id, allowed)                                                                       \
    "t{'response':{'request_id':'" id "','subtype':'success','response':{'allowed':" allowed "}}}"
#define APPROVED                                                                                   \
    HOOK("PostToolUse", "'permission_mode':'default',"                                             \
                        "'tool_response':{'returnDisplay':{'message':'User approved.'}}")
#define DENIED COMMAND, "n{'feedback':'Why?'}", VERDICT("2", "false")
#define WORDS PROMPT("The user did not allow this call.")
#define AT(second) "'timestamp':'1970-01-01T00:00:" second ".001Z'"
#define STOP HOOK("Stop", "'last_assistant_message':'Done.'")
#define IDLE HOOK("Notification", "'notification_type':'idle_prompt'")
#define FAILS                                                                                      \
    HOOK("StopFailure", "'error':'rate_limit','last_assistant_message':'[API Error: 429]'")
#define STREAMS(text) "t{'event':{'type':'content_block_delta','delta':{'text':'" text "'}}}"
#define BLOCK(role, members) "t{'type':'" role "','message':{'content':[{" members "}]}}"
#define CALL BLOCK("assistant", "'type':'tool_use','id':'1','name':'sh','input':{'command':'ls'}")

static const struct played_story stories[] = {
    {{PROMPT("Add a cache"), PLAN, "y", VERDICT("1", "true"), APPROVED, COMMAND, "y",
      VERDICT("2", "true"), STOP, HOOK("SessionEnd", "'reason':'exit'")},
     "['applied', 'applied']",
     2,
     "{'state':'idle', 'message':'Done.'}"},
    {{PROMPT("List"), DENIED, WORDS, STREAMS("Because")}, "['applied']", 0, "{'state':'working'}"},
    {{PROMPT("List"), DENIED, WORDS}, "['']", 0, "{'state':'working'}"},
    {{PROMPT("List"), COMMAND, VERDICT("2", "false"), "y"}, "['withdrawn']", 0, "{}"},
    {{PROMPT("List"), DENIED, WORDS, STREAMS("[API Error: 429]")}, "['']", 0, "{}"},

    {{PROMPT("List"), STOP, IDLE}, "['']", 0, "{}", "{'message':'Done.', 'canReply':null}"},
    {{PROMPT("List"), CALL}, "[]", 0, "{'activity':'sh: ls'}"},
    {{PROMPT("List"), CALL, BLOCK("user", "'type':'tool_result','tool_use_id':'1'")},
     "[]",
     0,
     "{'activity':'Waiting for the model'}"},
    {{PROMPT("List"), CALL, IDLE}, "[]", 0, "{'state':'idle'}", "{'none':true}"},
    {{PROMPT("List"), FAILS, IDLE}, "['']", 0, "{}", "{'error':'[API Error: 429]'}"},
    {{PROMPT("List"), IDLE, FAILS},
     "['']",
     0,
     "{'prompt':'List'}",
     "{'outcome':'failed', 'message':null}"},
    {{PROMPT("List"),
      HOOK("Stop", "'background_tasks':[{'status':'running','description':'Review'}]")},
     "['']",
     0,
     "{'activity':'Still running: Review'}",
     "{'quiet':null}"},
    {{PROMPT("List"), STOP, BLOCK("user", "'type':'text','text':'A task has ended'"), STOP},
     "['withdrawn', '']",
     0,
     "{'prompt':'List'}",
     "{'quiet':true}"},
    /* Ctrl+Y has no hook, and overtakes the notice that Qwen was idle. */
    {{HOOK("UserPromptSubmit", "'prompt':'List'," AT("00")), FAILS,
      BLOCK("user", "'type':'text','text':'List'"),
      HOOK("Notification", "'notification_type':'idle_prompt'," AT("01"))},
     "['withdrawn']",
     0,
     "{'state':'working'}",
     "{'outcome':'failed'}"},
};

bool qwen_is_headless(pid_t qwen) {
    (void)qwen;
    return false;
}

void dual_output_init(struct dual_output *output, pid_t qwen) {
    (void)qwen;
    *output =
        (struct dual_output){.commands_path = alloc_format("/nonexistent"), .events_file = -1};
}

bool dual_output_send_new(const struct dual_output *output, json_t *command) {
    (void)output;
    world_send_new(command);
    return true;
}

static bool grants(const json_t *sent) {
    return fields_is_true(sent, "allowed");
}

static const struct played_agent qwen = {&qwen_machine, .grants = grants};

PLAY_STORIES(qwen, stories)
