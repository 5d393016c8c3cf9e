#include "clients/agents/codex/app_server.h"
#include "clients/agents/codex/events.h"
#include "proto/fields.h"
#include "world.h"

#define HOOK_IN(turn, name, members)                                                               \
    "h{'session_id':'s','turn_id':'" turn "','hook_event_name':'" name "'," members "}"
#define HOOK(name, members) HOOK_IN("u", name, members)
#define SAYS_OF(thread, method, params)                                                            \
    "m{'method':'" method "','params':{'threadId':'" thread "'," params "}}"
#define SAYS(method, params) SAYS_OF("s", method, params)
#define WRITES(payload) "t{'payload':{" payload "}}"
#define PROMPT HOOK("UserPromptSubmit", "'prompt':'Add a cache'")
#define STOP HOOK("Stop", "'last_assistant_message':'Done.'")
#define PROPOSE WRITES("'turn_id':'u','item':{'type':'Plan','text':'# Plan'}"), STOP
#define ENDS_IN(turn, status)                                                                      \
    SAYS("turn/completed", "'turn':{'id':'" turn "','status':'" status "'}")
#define ENDS(status) ENDS_IN("u", status)
#define FINISHES PROMPT, STOP, ENDS("completed")
#define NEXT_BEGINS SAYS("turn/started", "'turn':{'id':'v'}")
#define NEXT_PROMPT(text) HOOK_IN("v", "UserPromptSubmit", "'prompt':'" text "'")
#define STARTS(item) SAYS("item/started", "'item':{" item "}")
#define TAKES(id) STARTS("'type':'userMessage','clientId':'" id "'")
#define REPLIES STARTS("'type':'agentMessage'")
#define ASKS_OF(thread, method, params)                                                            \
    "m{'id':1,'method':'" method "','params':{'threadId':'" thread "'," params "}}"
#define COMMAND_OF(thread)                                                                         \
    ASKS_OF(thread, "item/commandExecution/requestApproval", "'itemId':'i','command':'ls'")
#define COMMAND COMMAND_OF("s")
#define RESOLVED SAYS("serverRequest/resolved", "'requestId':1")
#define CALL_IS(status) SAYS("item/completed", "'item':{'id':'i','status':'" status "'}")
#define RUNS STARTS("'type':'commandExecution','id':'i','command':'sleep 40'")
#define ASKS_IN_PASSING                                                                            \
    SAYS("item/completed", "'item':{'type':'agentMessage','id':'q','text':'Colour?',"              \
                           "'questions':[{'title':'Colour?'}]}")
#define PERMISSIONS                                                                                \
    ASKS_OF("s", "item/permissions/requestApproval",                                               \
            "'itemId':'i','permissions':{'network':{'enabled':true}}")
#define FORM(mode, type)                                                                           \
    ASKS_OF("s", "mcpServer/elicitation/request",                                                  \
            "'mode':'" mode "','requestedSchema':{'properties':{'a':{'type':'" type "'}}}")

/* These steps change the server, which sends nothing for them. */
#define SERVER_IS(members) "m{'server':{" members "}}"
#define TOO_LATE "\"the agent\\u0027s own dialog was answered or closed first\""

static const struct played_story stories[] = {
    {{PROMPT, PROPOSE, "y", ENDS("completed"), NEXT_BEGINS, TAKES("planlatch-0"), REPLIES, COMMAND,
      "y", RESOLVED, CALL_IS("completed"), ENDS_IN("v", "completed")},
     "['applied', 'applied', '']",
     2,
     "{'state':'idle', 'prompt':'Add a cache'}",
     "{'outcome':'finished'}"},
    {{PROMPT, PROPOSE, "n{'feedback':'Shorter'}", ENDS("interrupted"), NEXT_BEGINS,
      ENDS_IN("v", "completed")},
     "[\"the model was not seen to get your words: a hook of Codex\\u0027s blocked the message\"]",
     0,
     "{'state':'idle'}"},
    /* /review, whose hooks name a turn inside the one that ends. */
    {{PROMPT, SAYS("item/started", "'turnId':'outer','item':{'type':'exitedReviewMode'}"), REPLIES,
      ENDS_IN("outer", "completed")},
     "['']",
     0,
     "{'state':'idle'}",
     "{'outcome':'finished'}"},
    /* No reply is offered behind the plan's own dialog. */
    {{PROMPT, PROPOSE, "x", ENDS("completed")},
     "['withdrawn']",
     0,
     "{'state':'waiting'}",
     "{'none':true}"},
    {{PROMPT, COMMAND, "y", RESOLVED, CALL_IS("declined")},
     "[" TOO_LATE "]",
     1,
     "{'state':'working'}"},
    {{PROMPT, RUNS, COMMAND, "y", RESOLVED, SERVER_IS("'data':[{'itemId':'i','command':'ls'}]"),
      ENDS("interrupted")},
     "['applied']",
     1,
     "{'state':'idle'}"},
    {{PROMPT, RUNS, COMMAND, "y", RESOLVED, ENDS("interrupted")},
     "[" TOO_LATE "]",
     1,
     "{'state':'idle'}"},

    /* Endings. */
    {{FINISHES}, "['']", 0, "{'state':'idle'}", "{'message':'Done.','canReply':true}"},
    {{PROMPT, TAKES("typed"), ENDS("interrupted")}, "[]", 0, "{'state':'idle'}", "{'none':true}"},
    {{PROMPT, "s", ENDS("interrupted")}, "['']", 0, "{'state':'idle'}", "{'outcome':'stopped'}"},
    {{PROMPT, SAYS("error", "'willRetry':true,'error':{'message':'Reconnecting... 2/5',"
                            "'additionalDetails':'429'}")},
     "[]",
     0,
     "{'activity':'Retrying, attempt 2 of 5: 429'}"},
    {{PROMPT,
      WRITES("'rate_limits':{'primary':{'used_percent':100,'resets_at':1800000000},"
             "'secondary':{'used_percent':40,'resets_at':1900000000}}"),
      SAYS("turn/completed", "'turn':{'id':'u','status':'failed','error':{'message':'No more',"
                             "'codexErrorInfo':'usageLimitExceeded'}}")},
     "['']",
     0,
     "{'state':'idle','prompt':'Add a cache'}",
     "{'outcome':'failed','error':'No more','retryAt':'2027-01-15T08:00:00.000Z'}"},
    {{PROMPT, RUNS, SERVER_IS("'data':[{'itemId':'i','command':'sleep 40'}]"), STOP,
      ENDS("completed")},
     "['']",
     0,
     "{'state':'idle','activity':'Still running: sleep 40'}",
     "{'outcome':'finished'}"},
    /* /compact is a turn of Codex's, and none of the session's. */
    {{FINISHES, WRITES("'type':'task_started','turn_id':'v'"), STARTS("'type':'contextCompaction'"),
      ENDS_IN("v", "completed")},
     "['']",
     0,
     "{'state':'idle'}",
     "{'message':'Done.'}"},
    /* The model goes on by itself, and has ended before the subscription. */
    {{FINISHES, SERVER_IS("'thread':{'status':{'type':'idle'}}"),
      WRITES("'type':'task_started','turn_id':'v'"),
      WRITES("'item':{'type':'AgentMessage','content':[{'text':'More.'}]}"),
      WRITES("'type':'task_complete','turn_id':'v'")},
     "['withdrawn', '']",
     0,
     "{'state':'idle'}",
     "{'message':'More.','quiet':true}"},

    /* Replies. */
    {{FINISHES, "r", NEXT_BEGINS, NEXT_PROMPT("Go on"), TAKES("planlatch-reply-1")},
     "['applied']",
     0,
     "{'state':'working','prompt':'Go on'}",
     "{'outcome':'finished'}"},
    {{FINISHES, SERVER_IS("'thread':{'status':{'type':'active'}}"), "r"},
     "['Codex had begun another turn', '']",
     0,
     "{'state':'idle'}",
     "{'outcome':'failed'}"},
    {{FINISHES, "r", NEXT_BEGINS, NEXT_PROMPT("Typed"), TAKES("typed"), TAKES("planlatch-reply-1"),
      ENDS_IN("v", "completed")},
     "['applied', '']",
     0,
     "{'state':'idle'}",
     "{'message':'*Your reply joined a turn that had just begun in Codex\\u0027s "
     "terminal.*\\n\\n'}"},
    {{FINISHES, "r", NEXT_BEGINS, ENDS_IN("v", "interrupted")},
     "['the turn ended before Codex had read it', '']",
     0,
     "{'state':'idle'}",
     "{'outcome':'failed'}"},

    /* Other waits. */
    {{FINISHES, HOOK("PermissionRequest", "'agent_id':'c'"), COMMAND_OF("c"), "y",
      SAYS_OF("c", "item/completed", "'item':{'id':'i','status':'completed'}")},
     "['applied']",
     1,
     "{'state':'idle'}"},
    {{PROMPT, COMMAND_OF("another")}, "[]", 0, "{'state':'working'}"},
    {{PROMPT, ASKS_IN_PASSING, "y", TAKES("planlatch-0"), REPLIES},
     "['applied']",
     0,
     "{'state':'working'}"},
    {{PROMPT, ASKS_IN_PASSING, STOP, ENDS("completed")},
     "['withdrawn', '']",
     0,
     "{'state':'idle'}",
     "{'message':'Done.\\n\\n*Asked earlier, with no answer:* Colour?'}"},
    {{PROMPT, PERMISSIONS, "y", RESOLVED,
      WRITES("'call_id':'i','output':'{\\u0022permissions\\u0022:{},"
             "\\u0022scope\\u0022:\\u0022turn\\u0022}'")},
     "[" TOO_LATE "]",
     1,
     "{'state':'working'}"},
    {{PROMPT, FORM("form", "string"), "y", RESOLVED}, "['']", 1, "{'state':'working'}"},
    {{PROMPT, FORM("url", "string")}, "[]", 0, "{'state':'waiting'}"},
};

static struct {
    struct thread *client; /* NULL while none is connected */
    json_t *result;        /* of every call, once a story has set it */
} server;

struct websocket *app_server_connect(struct thread *thread) {
    server.client = thread;
    return (struct websocket *)&server;
}

void websocket_free(struct websocket *socket) {
    (void)socket;
    server.client = NULL;
}

void websocket_send_new(struct websocket *socket, json_t *message) {
    if (socket)
        world_send_new(message);
    else
        json_decref(message);
}

void terminal_find(struct terminal *terminal, const char *cwd) {
    (void)terminal, (void)cwd;
}

static void begin(void) {
    server.result = NULL;
}

static void take(const json_t *message) {
    while ((fields_is(message, "id", "turn/interrupt") || fields_is(message, "id", "stop")) &&
           world_kill_hook())
        ;
    if (json_object_get(message, "server"))
        server.result = json_object_get(message, "server");
    else if (server.client)
        server.client->listener(server.client, message);
}

static json_t *reply_to(const json_t *sent) {
    const char *status = fields_is(sent, "id", "status for a reply") ? "idle" : "active";
    if (!json_object_get(sent, "method") || !json_object_get(sent, "id"))
        return NULL;
    return json_pack("{sO sO}", "id", json_object_get(sent, "id"), "result",
                     server.result ? server.result
                                   : parsed("{'thread':{'status':{'type':'%s'}}}", status));
}

static bool grants(const json_t *sent) {
    const json_t *mode = json_object_get(json_object_get(sent, "params"), "collaborationMode");
    const json_t *result = json_object_get(sent, "result");
    return fields_is(mode, "mode", "default") || fields_is(result, "decision", "accept") ||
           fields_is(result, "action", "accept") ||
           json_object_size(json_object_get(result, "permissions"));
}

static const struct played_agent codex = {&codex_machine, .begin = begin, .take = take,
                                          .grants = grants, .reply_to = reply_to};

PLAY_STORIES(codex, stories)
