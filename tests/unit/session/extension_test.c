/* The machine of Copilot and OpenCode. */
#include "clients/agents/kit/extension/events.h"
#include "proto/fields.h"
#include "world.h"

#define EVENT(name, members) "m{'event':'" name "'" members "}"
#define OF_WAIT(name, members) EVENT(name, ",'key':'k'" members)
#define PROMPT(text) EVENT("prompt", ",'text':'" text "'")
#define BEGIN PROMPT("Add a cache"), EVENT("work", "")
#define PLAN OF_WAIT("wait", ",'title':'It waits','params':{'planContent':'# Plan'}")
#define TEXT(text) OF_WAIT("text", ",'text':'" text "'")
#define EFFECT(effect) OF_WAIT("effect", ",'effect':'" effect "'")
#define WORDS OF_WAIT("words", ",'message':'Notes'")
#define REPLY EVENT("reply", "")
#define SAID EVENT("said", ",'text':'Done.'")
#define REST(outcome) EVENT("rest", ",'outcome':'" outcome "'")
#define CHANGED "'the plan changed after it was shown'"

static const struct played_story stories[] = {
    {{BEGIN, PLAN, "y", TEXT("# Plan"), WORDS, OF_WAIT("end", ""), EFFECT("applied"),
      PROMPT("Notes"), REPLY, SAID, REST("finished")},
     "['applied']",
     1,
     "{'state':'idle', 'message':'Done.', 'prompt':'Add a cache'}"},
    /* Neither a reply from before the message, nor a subagent's, is to the words. */
    {{BEGIN, PLAN, "n", WORDS, EFFECT("applied"), REPLY, PROMPT("Notes"),
      EVENT("reply", ",'subagent':'a'"), EVENT("silence", ",'why':'it failed'")},
     "['the model was not seen to get your words: it failed']",
     0,
     "{'state':'working'}"},
    {{BEGIN, PLAN, "n", WORDS, PROMPT("Notes"), REPLY}, "['']", 0, "{'state':'working'}"},
    {{BEGIN, PLAN, "y", TEXT("# Second"), "y", TEXT("# Second"), EFFECT("changed"), TEXT("# Third"),
      OF_WAIT("end", "")},
     "[" CHANGED "," CHANGED ", 'withdrawn']",
     1,
     "{'state':'working'}"},
    {{BEGIN, PLAN, "n", OF_WAIT("effect", ",'failure':'refused'")},
     "['refused']",
     0,
     "{'state':'waiting', 'message':'It waits'}"},
    {{BEGIN, SAID, REST("finished"), REST("finished"), "r", EVENT("arrived", ""),
      EVENT("work", "")},
     "['applied']",
     0,
     "{'state':'working', 'prompt':'Go on'}",
     "{'outcome':'finished', 'message':'Done.', 'canReply':true}"},
    {{BEGIN, SAID, REST("finished"), "r", EVENT("arrived", ",'failure':'it was refused'")},
     "['it was refused', '']",
     0,
     "{'state':'idle'}",
     "{'outcome':'failed', 'message':'Done.', 'error':'Your reply did not arrive: it was "
     "refused'}"},
    {{BEGIN, REST("finished"), BEGIN, "r",
      EVENT("call", ",'tool':'bash','input':{'command':'make'}")},
     "['withdrawn']",
     0,
     "{'activity':'bash: make'}",
     "{'outcome':'finished'}"},
    /* Whoever stops a turn at the desk has seen that, and may still bring it to the inbox. */
    {{BEGIN, REST("stopped")}, "[]", 0, "{'outcome':'stopped'}", "{'none':true}"},
    {{BEGIN, REST("stopped"), "o", "o"}, "['']", 0, "{'state':'idle'}", "{'quiet':true}"},
    {{BEGIN, "s", REST("stopped")}, "['']", 0, "{'state':'idle'}", "{'outcome':'stopped'}"},
    /* A turn has not ended while an answer's words are about to start the next. */
    {{BEGIN, PLAN, "n", REST("finished"), WORDS, EFFECT("applied"), PROMPT("Notes"),
      EVENT("work", ""), REPLY},
     "['applied']",
     0,
     "{'state':'working'}",
     "{'none':true}"},
};

static struct extension extension;

static void take(const json_t *line) {
    ck_assert(extension_take(&extension, line, NULL));
}

static void begin(void) {
    extension = (struct extension){.send_new = world_send_new};
    take(parsed("{'event':'start','agent':'copilot','sessionId':'s','offers':{}}"));
}

static void end(void) {
    extension_end(&extension);
}

static bool grants(const json_t *sent) {
    return fields_is_true(json_object_get(json_object_get(sent, "answer"), "response"), "approved");
}

static const struct played_agent agent = {NULL, begin, take, end, grants, NULL};

PLAY_STORIES(agent, stories)
