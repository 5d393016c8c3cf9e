#include "clients/agents/qwen/dual_output.h"
#include "clients/agents/qwen/events.h"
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
#define STOP HOOK("Stop", "'last_assistant_message':'Done.'")

static const struct played_story stories[] = {
    {{PROMPT("Add a cache"), PLAN, "y", VERDICT("1", "true"), APPROVED, COMMAND, "y",
      VERDICT("2", "true"), STOP, HOOK("SessionEnd", "'reason':'exit'")},
     "['applied', 'applied']",
     2,
     "{'state':'idle', 'message':'Done.'}"},
    {{PROMPT("List"), DENIED, WORDS, "t{'event':{'type':'content_block_start'}}"},
     "['applied']",
     0,
     "{'state':'working'}"},
    {{PROMPT("List"), DENIED, WORDS}, "['']", 0, "{'state':'working'}"},
    {{PROMPT("List"), COMMAND, VERDICT("2", "false"), "y"}, "['withdrawn']", 0, "{}"},
};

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
