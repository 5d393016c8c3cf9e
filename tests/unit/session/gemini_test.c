#include "clients/agents/gemini/events.h"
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
};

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
