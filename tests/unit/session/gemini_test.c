#include "clients/agents/gemini/events.h"
#include "clients/agents/gemini/headless.h"
#include "clients/agents/gemini/still_screen.h"
#include "clients/base/system/file.h"
#include "proto/fields.h"
#include "world.h"

#define HOOK(name, members) "h{'session_id':'s','hook_event_name':'" name "'," members "}"
#define PROMPT HOOK("BeforeAgent", "'prompt':'Add a cache'")
#define PLAN "'tool_name':'exit_plan_mode','plans_folder':'.','tool_input':{'plan_filename':'a.md'}"
#define APPROVED HOOK("AfterTool", PLAN ",'tool_response':{'returnDisplay':'Plan approved'}")
#define REFUSED(words)                                                                             \
    "t{'type':'gemini','toolCalls':[{'result':[{'functionResponse':{'response':{'error':'" words   \
    "'}}}]}]}"
#define QUESTION "'tool_name':'ask_user','tool_input':{'questions':[{'question':'Colour?'}]}"
#define END HOOK("AfterAgent", "'prompt_response':'Done.'")
#define SAYS(text) "t{'type':'gemini','content':'" text "'}"
#define NOTICE(type, text) "t{'type':'" type "','content':'" text "'}"
#define ESC NOTICE("info", "Request cancelled.")
#define FAILS NOTICE("error", "[API Error: 401]")
#define CALL(command) "{'name':'sh','status':'scheduled','args':{'command':'" command "'}}"
#define CALLS "t{'type':'gemini','content':'Testing','toolCalls':[" CALL("make") "," CALL("ls") "]}"

/* After `setup --replies`. */
#define REPLIES "'takes_replies':true,'transcript_path':'/nonexistent',"
#define SENT(text) HOOK("BeforeAgent", REPLIES "'prompt':'" text "'")
#define HELD(text) HOOK("AfterAgent", REPLIES "'prompt_response':'" text "'")
#define AWAITS_REPLY SENT("Add a cache"), SAYS("Done."), HELD("Done.")
#define NO_LONGER                                                                                  \
    "'canReply':null, "                                                                            \
    "'whyNoReply':'Gemini no longer waits for a reply. Go on in its own terminal.'"

static const struct played_story stories[] = {
    {{PROMPT, HOOK("BeforeTool", PLAN), "y", APPROVED, END, HOOK("SessionEnd", "'reason':'exit'")},
     "['applied']",
     1,
     "{'state':'idle', 'message':'Done.', 'prompt':'Add a cache'}"},
    {{PROMPT, HOOK("BeforeTool", QUESTION), "n", HOOK("BeforeTool", PLAN),
      REFUSED("The user declined to answer."), "x"},
     "['applied', 'withdrawn']",
     0,
     "{'state':'waiting'}"},
    {{PROMPT, HOOK("BeforeTool", PLAN), "k", "t{'type':'info','content':'Request cancelled.'}",
      "y"},
     "['withdrawn']",
     0,
     "{'state':'idle', 'message':null}"},

    {{PROMPT, END, "r"}, "['']", 0, "{}", "{'message':'Done.', 'canReply':null}"},
    {{PROMPT, CALLS}, "[]", 0, "{'activity':'sh: make'}"},
    {{PROMPT, CALLS, HOOK("AfterTool", "'tool_name':'sh','tool_input':{'command':'make'}")},
     "[]",
     0,
     "{'activity':'sh: ls'}"},
    {{PROMPT, CALLS, ESC}, "[]", 0, "{'state':'idle'}", "{'none':true}"},
    {{PROMPT, FAILS, HOOK("AfterAgent", "'prompt_response':'[no response text]'")},
     "['']",
     0,
     "{'prompt':'Add a cache'}",
     "{'outcome':'failed', 'error':'[API Error: 401]', 'message':null}"},
    {{PROMPT, FAILS, "w"}, "['']", 0, "{'state':'idle'}", "{'outcome':'failed'}"},
    {{PROMPT, NOTICE("error", "An MCP server has gone"), "w", SAYS("Done."), END},
     "['']",
     0,
     "{}",
     "{'outcome':'finished'}"},
    {{PROMPT, CALLS, NOTICE("info", "Agent execution stopped: No")},
     "['']",
     0,
     "{}",
     "{'outcome':'failed', 'error':'Agent execution stopped: No'}"},
    {{PROMPT, END, HOOK("SessionEnd", "'reason':'clear'")}, "['withdrawn']", 0, "{}", "{}"},
    {{AWAITS_REPLY, "h{'session_id':'resumed','hook_event_name':'BeforeAgent','prompt':'More',"
                    "'transcript_path':'/other'}"},
     "['withdrawn']",
     0,
     "{'sessionId':'resumed', 'state':'working'}",
     "{}"},

    {{AWAITS_REPLY, "r", NOTICE("warning", "Agent execution blocked: Go on"), SENT("Go on"),
      SAYS("More."), HELD("Done.\\nMore.")},
     "['applied', '']",
     0,
     "{'prompt':'Go on'}",
     "{'message':'More.', 'canReply':true}"},
    {{AWAITS_REPLY, "r", SENT("Go on"), "t{'type':'gemini','content':[{'text':'Filler'}]}"},
     "['']",
     0,
     "{'state':'working'}",
     "{}"},
    {{AWAITS_REPLY, "r", ESC, SENT("Go on")},
     "['Esc in Gemini cancelled it', '']",
     0,
     "{'state':'idle'}",
     "{'outcome':'failed', " NO_LONGER "}"},
    {{AWAITS_REPLY, "r", SENT("Go on"), HELD("Done.")},
     "['Gemini did not send it to its model', '']",
     0,
     "{}",
     "{'outcome':'failed', 'canReply':true}"},
    {{AWAITS_REPLY, "r", SENT("Go on"), FAILS, HELD("Done.")},
     "['[API Error: 401]', '']",
     0,
     "{}",
     "{'outcome':'failed', 'error':'[API Error: 401]', 'canReply':true}"},
    {{AWAITS_REPLY, "x"}, "['withdrawn', '']", 0, "{}", "{'quiet':true, " NO_LONGER "}"},
    {{AWAITS_REPLY, "k"}, "['withdrawn', '']", 0, "{}", "{'quiet':true, " NO_LONGER "}"},
    {{AWAITS_REPLY, "r{'dismissed':true}", "o"}, "['', '']", 0, "{}", "{" NO_LONGER "}"},
    {{SENT("Test"), CALLS, HELD("Testing")}, "['']", 0, "{}", "{" NO_LONGER "}"},
};

bool gemini_is_headless(pid_t gemini) {
    (void)gemini;
    return false;
}

void still_screen_look(struct session *session, const struct session_process *process) {
    (void)session, (void)process;
}

static char folder[] = "/tmp/planlatch-gemini-XXXXXX";

static void begin(void) {
    memcpy(strchr(folder, '\0') - 6, "XXXXXX", sizeof "XXXXXX");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    setenv("GEMINI_CLI_HOME", folder, 1);
    AUTO_CLOSE int plan = creat("a.md", S_IRWXU);
    ck_assert(file_write_fd(plan, LITERAL("# Plan")));
}

/* A link that is left would approve a later plan. */
static void end(void) {
    rmdir(".gemini/planlatch-approved");
    rmdir(".gemini");
    ck_assert(unlink("a.md") == 0 && rmdir(folder) == 0);
}

static bool grants(const json_t *sent) {
    return json_object_get(json_object_get(sent, "hookSpecificOutput"), "tool_input");
}

static const struct played_agent gemini = {&gemini_machine, begin, .end = end, .grants = grants};

PLAY_STORIES(gemini, stories)
