#include "conversation.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#define STEERING json_true()

void acp_send_new(struct stream *stream, json_t *message) {
    json_t *whole = json_pack("{ss}", "jsonrpc", "2.0");
    json_object_update_new(whole, message);
    stream_insert_new(stream, whole);
}

void conversation_call_new(const struct conversation *conversation, const json_t *id,
                           const char *method, json_t *params) {
    json_object_set(params, "sessionId",
                    json_object_get(conversation->session->origin, "sessionId"));
    acp_send_new(&conversation->pipes->proxy.to_agent,
                 json_pack("{sO* ss so}", "id", id, "method", method, "params", params));
}

static json_t *prompt_of_new(json_t *words) {
    return json_pack("{s[{ss so}]}", "prompt", "type", "text", "text", words);
}

void conversation_prompt_new(const struct conversation *conversation, json_t *text) {
    conversation_call_new(conversation, conversation->turn.prompt_id, "session/prompt",
                          prompt_of_new(text));
}

/* At most one has words. Their `message` is their text, or STEERING if a request has taken that. */
static struct wait *wait_with_words(const struct conversation *conversation) {
    SESSION_EACH_WAIT (wait, conversation->session)
        if (wait->words.stage)
            return wait;
    return NULL;
}

void conversation_drop_words(struct conversation *conversation, const char *why) {
    wait_unheard(wait_with_words(conversation), why);
}

void conversation_add_words_new(struct wait *wait, json_t *text) {
    struct conversation *conversation = wait->session->context;
    if (!text)
        return;
    conversation_drop_words(conversation, "a later answer took their place");
    bool steers = conversation->pipes->can_steer && !conversation->turn.is_cancelled;
    wait_expect_reply_new(wait, (struct wait_words){.message = steers ? STEERING : text,
                                                    .awaits_effect = wait->answer.accepts});
    json_auto_t *id =
        json_sprintf(ACP_OWN_ID "%s", fields_peek(wait->session->origin, "sessionId").data);
    if (steers)
        conversation_call_new(conversation, id, "_session/steering", prompt_of_new(text));
}

json_t *conversation_take_words(struct conversation *conversation) {
    const struct wait *wait = wait_with_words(conversation);
    if (!wait || wait->words.stage != WORDS_SENT || wait->words.message == STEERING)
        return NULL;
    session_take_message(conversation->session, wait->words.message);
    return json_incref(wait->words.message);
}

void conversation_take_steered(struct conversation *conversation, const json_t *reply) {
    const json_t *result = json_object_get(reply, "result");
    if (fields_is(result, "outcome", "injected") || fields_is(result, "outcome", "startedNewTurn"))
        session_take_message(conversation->session, STEERING);
    else
        conversation_drop_words(conversation, "the agent did not take them");
}

bool conversation_words_await_call(const struct conversation *conversation) {
    const struct wait *wait = wait_with_words(conversation);
    return wait && wait->words.awaits_effect;
}

json_t *conversation_complete_request(const struct conversation *conversation,
                                      const json_t *request) {
    json_t *whole = json_deep_copy(request), *call = json_object_get(whole, "toolCall");
    json_object_update_missing(
        call, json_object_get(conversation->calls, fields_peek(call, "toolCallId").data));
    return whole;
}

/* NULL for an MCP server's form, which does not say which call it belongs to. */
static const json_t *call_id_of(const struct wait *wait) {
    const json_t *call = json_object_get(wait->request, "toolCall");
    return json_object_get(call ? call : wait->request, "toolCallId");
}

/* A command that ran may have failed, but a plan or a question that fails has had no answer. */
static void confirm_answers(struct conversation *conversation, const json_t *id, bool has_failed) {
    SESSION_EACH_WAIT (wait, conversation->session) {
        const json_t *own = call_id_of(wait);
        if (!wait->answer.is_given || (own && !json_equal(own, id)))
            continue;
        bool may_fail = (wait->kind == KIND_PERMISSION || !own) && !conversation->turn.is_cancelled;
        if (wait->answer.accepts ? has_failed && !may_fail
                                 : !has_failed && wait->kind != KIND_QUESTION)
            wait_moved_on_new(wait, NULL);
        else
            wait_applied(wait);
    }
}

const char *conversation_tool_of(const json_t *call) {
    const char *tool = fields_peek(call, "name").data;
    return tool ? tool : fields_peek(json_object_get(call, "_meta"), "toolName").data;
}

void conversation_show_call(const struct conversation *conversation, const json_t *call) {
    /* An update that comes after a call's end has none of its title. */
    if (!fields_peek(call, "title").length)
        return;
    const char *tool = conversation_tool_of(call);
    const json_t *input = json_object_get(call, "rawInput");
    bool has_input = tool && json_object_size(input);
    session_begin_call(conversation->session, fields_peek(call, "toolCallId").data,
                       has_input ? tool : "", has_input ? input : json_object_get(call, "title"));
}

void conversation_take_call(struct conversation *conversation, const json_t *update) {
    const char *id = fields_peek(update, "toolCallId").data;
    bool has_failed = fields_is(update, "status", "failed");
    if (has_failed || fields_is(update, "status", "completed")) {
        json_object_del(conversation->calls, id);
        session_end_call(conversation->session, id);
        confirm_answers(conversation, json_object_get(update, "toolCallId"), has_failed);
        return;
    }
    json_auto_t *call = json_copy((json_t *)update);
    json_object_del(call, "sessionUpdate");
    json_object_update_missing(call, json_object_get(conversation->calls, id));
    json_object_set(conversation->calls, id, call);
    conversation_show_call(conversation, call);
}

void conversation_end_calls(struct conversation *conversation) {
    json_object_clear(conversation->calls);
    session_end_call(conversation->session, NULL);
    /* A dialog that has no answer may outlive the turn: a subagent's, say. */
    SESSION_EACH_WAIT (wait, conversation->session) {
        if (!wait->answer.is_given || wait->words.stage)
            continue;
        if (!wait->answer.accepts)
            wait_applied(wait);
        else if (call_id_of(wait))
            wait_moved_on_new(wait, NULL);
        else
            wait_unconfirmed(wait);
    }
}
