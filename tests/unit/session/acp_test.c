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
#define COMMAND ASKS("c", "'kind':'execute','rawInput':{'command':'ls'}", "allow")
#define UPDATE(members)                                                                            \
    "m{'method':'session/update','params':{'sessionId':'s','update':{" members "}}}"
#define HAS_RUN(id) UPDATE("'toolCallId':'" id "','status':'completed'")
#define SAYS UPDATE("'sessionUpdate':'agent_message_chunk','content':{'text':'Done.'}")
#define END "m{'id':1,'result':{}}"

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
