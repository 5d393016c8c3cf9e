#include "clients/agents/acp/relay.h"
#include "proto/fields.h"
#include "world.h"

#define EDITOR(members) "m{'isEditors':true," members "}"
#define PROMPT                                                                                     \
    EDITOR("'id':1,'method':'session/prompt',"                                                     \
           "'params':{'sessionId':'s','prompt':[{'type':'text','text':'Add a cache'}]}")
#define ASKS(id, call, option)                                                                     \
    "m{'id':'" id "','method':'session/request_permission','params':{'sessionId':'s',"             \
    "'toolCall':{'toolCallId':'" id "'," call "},"                                                 \
    "'options':[{'optionId':'" option "','kind':'allow_once'}]}}"
#define PLAN ASKS("p", "'kind':'switch_mode','rawInput':{'plan':'# Plan'}", "default")
#define COMMAND_AS(id) ASKS(id, "'kind':'execute','rawInput':{'command':'ls'}", "allow")
#define COMMAND COMMAND_AS("c")
#define UPDATE(members)                                                                            \
    "m{'method':'session/update','params':{'sessionId':'s','update':{" members "}}}"
#define HAS_RUN(id) UPDATE("'toolCallId':'" id "','status':'completed'")
#define SAYS UPDATE("'sessionUpdate':'agent_message_chunk','content':{'text':'Done.'}")
#define END "m{'id':1,'result':{}}"
#define SAYS_THIS(text)                                                                            \
    UPDATE("'sessionUpdate':'agent_message_chunk','content':{'text':'" text "'}")
#define CALLS(id)                                                                                  \
    UPDATE("'sessionUpdate':'tool_call','toolCallId':'" id "','name':'Bash','title':'ls',"         \
           "'kind':'execute','rawInput':{'command':'ls'}")
#define CANCEL EDITOR("'method':'session/cancel','params':{'sessionId':'s'}")
#define CANCELLED "m{'id':1,'result':{'stopReason':'cancelled'}}"
#define REPLY_ENDS "m{'id':'planlatch reply to s','result':{'stopReason':'end_turn'}}"
#define CHILD_ASKS                                                                                 \
    "m{'id':'c','method':'session/request_permission','params':{'sessionId':'child',"              \
    "'toolCall':{'toolCallId':'c'},'options':[{'optionId':'allow','kind':'allow_once'}]}}"
#define CHILD_UPDATE(members)                                                                      \
    "m{'method':'session/update','params':{'sessionId':'child','update':{" members "}}}"
#define SPAWNS UPDATE("'sessionUpdate':'subagent_update','sessionId':'child'")
#define FORM(property)                                                                             \
    "m{'id':'f','method':'elicitation/create','params':{'sessionId':'s','mode':'form',"            \
    "'message':'Which?','requestedSchema':{'properties':{'env':{'type':'" property "'}}}}}"

static const struct played_story stories[] = {
    {{PROMPT, PLAN, "y", HAS_RUN("p"), COMMAND, "y", HAS_RUN("c"), SAYS, END},
     "['applied', 'applied']",
     2,
     "{'state':'idle', 'message':'Done.', 'prompt':'Add a cache'}"},
    {{PROMPT, PLAN, "n{'feedback':'Shorter'}", END, SAYS, END},
     "['applied']",
     0,
     "{'state':'idle'}"},
    {{PROMPT, PLAN, "n{'feedback':'Shorter'}", END, END},
     "['the model was not seen to get your words: the turn ended first']",
     0,
     "{'state':'idle'}"},
    {{PROMPT, COMMAND, EDITOR("'id':'c','result':{}"), "y", PLAN,
      EDITOR("'method':'session/cancel','params':{'sessionId':'s'}"), "y"},
     "['withdrawn', 'withdrawn']",
     0,
     "{'state':'working'}"},

    /* How a turn ends. */
    {{PROMPT, SAYS_THIS("First"), CALLS("c"), SAYS_THIS("All "), HAS_RUN("c"), SAYS, END},
     "['']",
     0,
     "{'state':'idle', 'outcome':'finished'}",
     "{'outcome':'finished', 'message':'All Done.', 'canReply':true, 'commandMarks':'/'}"},
    {{PROMPT, CALLS("c")}, "[]", 0, "{'activity':'Bash: ls', 'canStop':true}", "{'none':true}"},
    {{PROMPT,
      UPDATE("'sessionUpdate':'usage_update',"
             "'_meta':{'_claude/rateLimit':{'status':'rejected','resetsAt':1800000000}}"),
      "m{'id':1,'error':{'message':'Internal error','data':{'details':'429'}}}"},
     "['']",
     0,
     "{'state':'idle', 'prompt':'Add a cache'}",
     "{'outcome':'failed', 'error':'Internal error: 429', 'retryAt':'2027-01-15T08:00:00.000Z'}"},
    {{PROMPT, "m{'id':1,'result':{'stopReason':'end_turn','_meta':{'jetbrains':{'air':"
              "{'sessionFailure':{'severity':'error','title':'API Error'}}}}}}"},
     "['']",
     0,
     "{'state':'idle'}",
     "{'outcome':'failed', 'error':'API Error'}"},
    {{PROMPT, SAYS, "m{'id':1,'result':{'stopReason':'max_tokens'}}"},
     "['']",
     0,
     "{'state':'idle'}",
     "{'outcome':'failed', 'message':'Done.'}"},
    {{PROMPT, SAYS, CANCEL, END}, "[]", 0, "{'state':'idle'}", "{'none':true}"},
    {{PROMPT, COMMAND, "s", "y", CANCELLED},
     "['withdrawn', '']",
     0,
     "{'state':'idle'}",
     "{'outcome':'stopped'}"},
    {{PROMPT, SAYS, END, SAYS_THIS("Later"),
      UPDATE("'sessionUpdate':'usage_update','_meta':{'_claude/origin':{'kind':'task'}}")},
     "['withdrawn', '']",
     0,
     "{'state':'idle'}",
     "{'message':'Later', 'quiet':true}"},
    {{PROMPT,
      SAYS_THIS("> **Warning:** UserPromptSubmit operation blocked by hook:\\n> No\\n>\\n"
                "> Original prompt: Add a cache"),
      END},
     "[]",
     0,
     "{'state':'idle'}",
     "{'none':true}"},

    /* Replies. */
    {{PROMPT, SAYS, END, "r", SAYS_THIS("More"), REPLY_ENDS},
     "['applied', '']",
     0,
     "{'state':'idle', 'prompt':'Go on'}",
     "{'message':'More'}"},
    {{PROMPT, SAYS, END, "r", SAYS_THIS("✗ **UserPromptSubmit blocked**: No"), REPLY_ENDS},
     "['a hook blocked it', '']",
     0,
     "{'state':'idle', 'prompt':'Add a cache'}",
     "{'outcome':'failed', 'error':'Your reply did not arrive: a hook blocked it'}"},
    {{PROMPT, SAYS, END, "r", EDITOR("'id':2,'method':'session/close','params':{'sessionId':'s'}")},
     "['the session ended before the agent had confirmed it']",
     0,
     "{}",
     "{'outcome':'finished'}"},
    {{PROMPT, SAYS, END, "r", REPLY_ENDS},
     "['the model said nothing, so a hook may have blocked it', '']",
     0,
     "{'state':'idle', 'prompt':'Add a cache'}",
     "{'outcome':'failed'}"},
    {{PROMPT, SAYS, END, "r", PROMPT, SAYS, REPLY_ENDS, SAYS_THIS("Second"), END},
     "['applied', 'withdrawn', '']",
     0,
     "{'state':'idle', 'prompt':'Add a cache'}",
     "{'message':'Second'}"},

    /* Subagents and forms. */
    {{PROMPT, SAYS, SPAWNS,
      CHILD_UPDATE("'toolCallId':'c','kind':'execute','rawInput':{'command':'ls'}"), CHILD_ASKS,
      "y", CHILD_UPDATE("'toolCallId':'c','status':'completed'"),
      CHILD_UPDATE("'sessionUpdate':'agent_message_chunk','content':{'text':'Mine'}"), END},
     "['applied', '']",
     1,
     "{'state':'idle'}",
     "{'message':'Done.'}"},
    {{PROMPT, SPAWNS, CHILD_ASKS, COMMAND_AS("d"),
      EDITOR("'method':'session/cancel','params':{'sessionId':'child'}")},
     "['']",
     0,
     "{'state':'working'}"},
    {{PROMPT, CALLS("m"), FORM("string"), "y", HAS_RUN("m")},
     "['applied']",
     0,
     "{'state':'working'}"},
    {{PROMPT, FORM("integer"), "y"},
     "['the form\\u0027s field \\'env\\' takes a whole number within its limits']",
     0,
     "{'state':'waiting'}"},
};

static struct acp_relay relay;

void stream_insert_new(struct stream *stream, json_t *message) {
    (void)stream;
    world_send_new(message);
}

void stream_insert(struct stream *stream, struct planlatch_text lines) {
    (void)stream, (void)lines;
}

static void begin(void) {
    acp_relay_init(&relay, NULL, true);
}

static void take(const json_t *message) {
    const struct proxy *proxy = &relay.pipes.proxy;
    const struct stream *stream =
        fields_is_true(message, "isEditors") ? &proxy->to_agent : &proxy->to_host;
    stream->owner.line(&relay, planlatch_text_of(keep_string(json_dumps(message, 0))), true);
}

static void end(void) {
    relay.pipes.proxy.adapter->finish(&relay);
}

static bool grants(const json_t *sent) {
    return fields_is(json_object_get(json_object_get(sent, "result"), "outcome"), "outcome",
                     "selected");
}

static const struct played_agent acp = {NULL, begin, take, end, grants, NULL};

PLAY_STORIES(acp, stories)
