#include "clients/agents/codex/app_server.h"
#include "clients/agents/codex/events.h"
#include "proto/fields.h"
#include "world.h"

#define HOOK(name, members)                                                                        \
    "h{'session_id':'s','turn_id':'u','hook_event_name':'" name "'," members "}"
#define SAYS(method, params) "m{'method':'" method "','params':{'threadId':'s'," params "}}"
#define PROMPT HOOK("UserPromptSubmit", "'prompt':'Add a cache'")
#define PROPOSE                                                                                    \
    "t{'payload':{'turn_id':'u','item':{'type':'Plan','text':'# Plan'}}}",                         \
        HOOK("Stop", "'last_assistant_message':'Done.'")
#define ENDS(status) SAYS("turn/completed", "'turn':{'status':'" status "'}")
#define TAKES_WORDS SAYS("item/started", "'item':{'type':'userMessage','clientId':'planlatch-0'}")
#define REPLIES SAYS("item/started", "'item':{'type':'agentMessage'}")
#define COMMAND                                                                                    \
    "m{'id':1,'method':'item/commandExecution/requestApproval',"                                   \
    "'params':{'threadId':'s','itemId':'i','command':'ls'}}"
#define RESOLVED SAYS("serverRequest/resolved", "'requestId':1")
#define CALL_IS(status) SAYS("item/completed", "'item':{'id':'i','status':'" status "'}")

static const struct played_story stories[] = {
    {{PROMPT, PROPOSE, "y", ENDS("completed"), TAKES_WORDS, REPLIES, COMMAND, "y", RESOLVED,
      CALL_IS("completed"), ENDS("completed")},
     "['applied', 'applied']",
     2,
     "{'state':'idle', 'prompt':'Add a cache'}"},
    {{PROMPT, PROPOSE, "n{'feedback':'Shorter'}", ENDS("interrupted"), ENDS("completed")},
     "[\"the model was not seen to get your words: a hook of Codex\\u0027s blocked the message\"]",
     0,
     "{'state':'idle'}"},
    {{PROMPT, PROPOSE, "x", ENDS("completed")}, "['withdrawn']", 0, "{'state':'waiting'}"},
    {{PROMPT, COMMAND, "y", RESOLVED, CALL_IS("declined")},
     "[\"the agent\\u0027s own dialog was answered or closed first\"]",
     1,
     "{'state':'working'}"},
};

static struct {
    struct thread *thread; /* NULL unless one has joined */
    websocket_listener *listener;
} server;

struct websocket *app_server_join(struct thread *thread, pid_t process,
                                  websocket_listener *listener) {
    (void)process;
    server.thread = thread;
    server.listener = listener;
    return (struct websocket *)&server;
}

void websocket_free(struct websocket *socket) {
    (void)socket;
    server.thread = NULL;
}

void websocket_send_new(struct websocket *socket, json_t *message) {
    (void)socket;
    world_send_new(message);
}

void terminal_find(struct terminal *terminal, const char *cwd) {
    (void)terminal, (void)cwd;
}

static void take(const json_t *message) {
    while (fields_is(message, "id", "turn/interrupt") && world_kill_hook())
        ;
    if (server.thread)
        server.listener(server.thread, message);
}

static json_t *reply_to(const json_t *sent) {
    return json_object_get(sent, "method")
               ? json_pack("{sO s{}}", "id", json_object_get(sent, "id"), "result")
               : NULL;
}

static bool grants(const json_t *sent) {
    const json_t *mode = json_object_get(json_object_get(sent, "params"), "collaborationMode");
    return fields_is(mode, "mode", "default") ||
           fields_is(json_object_get(sent, "result"), "decision", "accept");
}

static const struct played_agent codex = {&codex_machine, .take = take, .grants = grants,
                                          .reply_to = reply_to};

PLAY_STORIES(codex, stories)
