#include "relay.h"

#include "clients/agents/kit/items/json_text.h"
#include "dialog.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "turns.h"

#include <planlatch/framing.h>

#define QWEN_FETCHES_WORDS "craft/drainMidTurnQueue"

/* Takes the first entry that is that id, or is a request with it, out of a list. */
static json_t *take_by_id(json_t *list, const json_t *id) {
    size_t i;
    json_t *entry;
    json_array_foreach (list, i, entry)
        if (json_equal(json_is_object(entry) ? json_object_get(entry, "id") : entry, id)) {
            json_incref(entry);
            json_array_remove(list, i);
            return entry;
        }
    return NULL;
}

static struct conversation *find(const struct acp_relay *relay, const json_t *session_id) {
    struct conversation *found = LIST_FIRST(&relay->conversations);
    while (found && !json_equal(json_object_get(found->session->origin, "sessionId"), session_id))
        found = LIST_NEXT(found, link);
    return found;
}

/* An editor may ask for each subagent to have a session of its own. */
static struct conversation *find_parent(const struct acp_relay *relay, const json_t *session_id) {
    struct conversation *found = LIST_FIRST(&relay->conversations);
    while (found && !json_object_get(found->subagents, json_string_value(session_id)))
        found = LIST_NEXT(found, link);
    return found;
}

static void open_conversation(struct acp_relay *relay, const json_t *id, const json_t *cwd) {
    if (!json_is_string(id) || find(relay, id) || find_parent(relay, id))
        return;
    struct conversation *conversation = alloc_zeroed(1, sizeof *conversation);
    conversation->pipes = &relay->pipes;
    conversation->held_prompts = json_array();
    conversation->calls = json_object();
    conversation->subagents = json_object();
    conversation->session =
        session_new(&relay->pipes.proxy.loop, relay->socket, ACP_AGENT, id, cwd, conversation);
    session_offer(conversation->session, &relay->pipes.turn_adapter);
    LIST_INSERT_HEAD(&relay->conversations, conversation, link);
}

static void close_conversation(struct conversation *conversation, bool is_lost) {
    turns_close(conversation, is_lost);
    session_free(conversation->session);
    json_decref(conversation->held_prompts);
    json_decref(conversation->calls);
    json_decref(conversation->subagents);
    LIST_REMOVE(conversation, link);
    free(conversation);
}

static struct wait *find_wait(const struct acp_relay *relay, const json_t *id) {
    struct wait *wait = NULL;
    for (const struct conversation *conversation = LIST_FIRST(&relay->conversations);
         conversation && !wait; conversation = LIST_NEXT(conversation, link))
        wait = session_find(conversation->session, id);
    return wait;
}

static void answer_fetch(struct acp_relay *relay, const json_t *id, json_t *words) {
    acp_send_new(&relay->pipes.proxy.to_agent,
                 json_pack("{sO s{s[o*]}}", "id", id, "result", "messages", words));
}

static bool take_editors_reply(struct acp_relay *relay, const json_t *reply) {
    const json_t *id = json_object_get(reply, "id");
    json_auto_t *answered = take_by_id(relay->pipes.answered, id);
    if (answered)
        return false;
    /* After an editor's "method not found", Qwen would never fetch a note from us. */
    json_auto_t *fetch = take_by_id(relay->fetches, id);
    if (fetch && json_object_get(reply, "error")) {
        answer_fetch(relay, id, NULL);
        return false;
    }
    wait_moved_on_new(find_wait(relay, id), NULL);
    return true;
}

static bool on_editors_line(void *context, struct planlatch_text line, bool held) {
    (void)held;
    struct acp_relay *relay = context;
    json_auto_t *message = json_text_parse(line, NULL);
    if (!json_object_get(message, "method"))
        return take_editors_reply(relay, message);
    const json_t *params = json_object_get(message, "params");
    const json_t *session_id = json_object_get(params, "sessionId");
    if (fields_is(message, "method", "session/new") || fields_is(message, "method", "session/fork"))
        json_array_append(relay->openings, message);
    else if (json_object_get(params, "cwd") || fields_is(message, "method", "session/prompt"))
        open_conversation(relay, session_id, json_object_get(params, "cwd"));

    struct conversation *conversation = find(relay, session_id);
    if (conversation && fields_is(message, "method", "session/prompt"))
        return turns_take_prompt(conversation, message, line);
    if (conversation && fields_is(message, "method", "session/close")) {
        close_conversation(conversation, false);
        return true;
    }
    struct conversation *parent = find_parent(relay, session_id);
    if (!(conversation || parent) || !fields_is(message, "method", "session/cancel"))
        return true;
    /* Ahead of the replies that it calls for. */
    stream_insert(&relay->pipes.proxy.to_agent, line);
    if (conversation)
        turns_take_cancel(conversation);
    else
        dialog_cancel_all(parent, session_id);
    return false;
}

static bool take_agents_reply(struct acp_relay *relay, const json_t *reply) {
    const json_t *id = json_object_get(reply, "id"), *result = json_object_get(reply, "result");
    relay->pipes.can_steer |=
        fields_is_true(json_object_get(json_object_get(result, "_meta"), "steering"), "supported");
    if (fields_is(json_object_get(result, "agentInfo"), "name", "gemini-cli"))
        relay->pipes.turn_adapter.command_marks = "/$";
    json_auto_t *opening = take_by_id(relay->openings, id);
    if (opening)
        open_conversation(relay, json_object_get(result, "sessionId"),
                          json_object_get(json_object_get(opening, "params"), "cwd"));
    for (struct conversation *conversation = LIST_FIRST(&relay->conversations); conversation;
         conversation = LIST_NEXT(conversation, link))
        if (json_equal(conversation->turn.prompt_id, id))
            return turns_take_end(conversation, reply);
    const char *steered = string_after(json_string_value(id), ACP_OWN_ID);
    json_auto_t *session_id = steered ? json_string(steered) : NULL;
    struct conversation *conversation = find(relay, session_id);
    if (conversation)
        conversation_take_steered(conversation, reply);
    return !steered;
}

static void ask(const struct conversation *conversation, const json_t *id, const json_t *params) {
    struct session *session = conversation->session;
    json_auto_t *request = conversation_complete_request(conversation, params);
    struct wait_setup setup = {.key = id, .request = request};
    const json_t *cwd = json_object_get(session->origin, "cwd");
    if (!question_describe(request, &setup) && !plan_describe(request, cwd, &setup))
        tool_describe(request, cwd, &setup);
    if (json_object_get(conversation->subagents, fields_peek(request, "sessionId").data))
        json_object_set(setup.params, "subagentId", json_object_get(request, "sessionId"));
    /* Qwen says what a call would do only here. */
    conversation_show_call(conversation, json_object_get(request, "toolCall"));
    session_wait(session, setup);
}

static void take_update(struct conversation *conversation, const json_t *update,
                        bool is_subagents) {
    if (fields_is(update, "sessionUpdate", "subagent_update"))
        json_object_set(conversation->subagents, fields_peek(update, "sessionId").data,
                        json_true());
    else if (fields_is(update, "sessionUpdate", "subagent_spawned")) /* for JetBrains' editors */
        json_object_set(conversation->subagents, fields_peek(update, "subagentSessionId").data,
                        json_true());
    else if (fields_peek(update, "toolCallId").data)
        conversation_take_call(conversation, update);
    if (!is_subagents)
        turns_take_update(conversation, update);
}

static bool on_agents_line(void *context, struct planlatch_text line, bool held) {
    (void)held;
    struct acp_relay *relay = context;
    json_auto_t *message = json_text_parse(line, NULL);
    if (!json_object_get(message, "method"))
        return take_agents_reply(relay, message);
    json_t *id = json_object_get(message, "id"), *params = json_object_get(message, "params");
    const json_t *session_id = json_object_get(params, "sessionId");
    struct conversation *own = find(relay, session_id);
    struct conversation *conversation = own ? own : find_parent(relay, session_id);
    if (fields_is(message, "method", "$/cancel_request")) {
        struct wait *wait = find_wait(relay, json_object_get(params, "requestId"));
        /* Our own cancelling of a turn may have caused this. */
        if (wait && (!wait->answer.is_given || wait->answer.accepts))
            wait_moved_on_new(wait, NULL);
    } else if (conversation && fields_is(message, "method", "session/update")) {
        take_update(conversation, json_object_get(params, "update"), !own);
    } else if (own && id && fields_is(message, "method", QWEN_FETCHES_WORDS)) {
        json_t *words = own->turn.is_cancelled ? NULL : conversation_take_words(own);
        if (words) {
            answer_fetch(relay, id, words);
            return false;
        }
        json_array_append(relay->fetches, id);
    } else if (conversation && id &&
               (fields_is(message, "method", "session/request_permission") ||
                fields_is(message, "method", "elicitation/create"))) {
        ask(conversation, id, params);
    }
    return true;
}

/* A line is a whole message, so a reader loses nothing while it is held. */
static enum stream_hold hold_every_line(void *context, struct planlatch_text head,
                                        bool whole_head) {
    (void)context, (void)head, (void)whole_head;
    return STREAM_HOLD;
}

static void mark_agent(void *context) {
    (void)context;
    setenv(PROXY_SEES_ALL_VARIABLE, "1", 1);
}

static void close_all(struct acp_relay *relay) {
    const struct proxy *proxy = &relay->pipes.proxy;
    bool is_lost = !proxy->is_told_to_end && !proxy_host_has_closed(proxy);
    for (struct conversation *each = LIST_FIRST(&relay->conversations), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        close_conversation(each, is_lost);
    }
}

/* With its input closed, the agent can hear no answer. */
static void before_wait(void *context) {
    struct acp_relay *relay = context;
    if (relay->pipes.proxy.to_agent.from < 0)
        close_all(relay);
}

static void finish(void *context) {
    struct acp_relay *relay = context;
    close_all(relay);
    json_decref(relay->pipes.answered);
    json_decref(relay->openings);
    json_decref(relay->fetches);
}

void acp_relay_init(struct acp_relay *relay, const char *socket, bool takes_replies) {
    static const struct proxy_adapter adapter = {mark_agent, before_wait, finish};
    *relay = (struct acp_relay){
        .pipes = {.proxy = {.adapter = &adapter,
                            .context = relay,
                            .to_agent.owner = {relay, hold_every_line, on_editors_line, NULL, NULL},
                            .to_host.owner = {relay, hold_every_line, on_agents_line, NULL, NULL}},
                  .answered = json_array(),
                  .turn_adapter = turns_adapter(takes_replies)},
        .socket = socket,
        .openings = json_array(),
        .fetches = json_array(),
    };
}

int acp_run(const char *socket, char **command, bool takes_replies) {
    struct acp_relay relay;
    acp_relay_init(&relay, socket, takes_replies);
    return proxy_run(&relay.pipes.proxy, command);
}
