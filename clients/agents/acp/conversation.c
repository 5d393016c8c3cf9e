#include "conversation.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

#define MESSAGE_BYTES_MAX 8192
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
    bool steers = conversation->pipes->can_steer && !conversation->is_cancelled;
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

/* The model gets an approval's words only once the approved call has ended. */
static bool words_await_call(const struct conversation *conversation) {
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

void conversation_begin_turn(struct conversation *conversation, const json_t *prompt_request) {
    json_decref(conversation->prompt_id);
    conversation->prompt_id = json_incref(json_object_get(prompt_request, "id"));
    conversation->has_spoken = false;
    buffer_cut(&conversation->message, 0);
    const json_t *blocks = json_object_get(json_object_get(prompt_request, "params"), "prompt");
    size_t first = 0;
    while (first < json_array_size(blocks) &&
           !fields_is(json_array_get(blocks, first), "type", "text"))
        first++;
    session_work(conversation->session, json_object_get(json_array_get(blocks, first), "text"));
}

/* Claude and Qwen say this in place of a model's first words. Gemini says nothing. */
static bool take_block(struct conversation *conversation, const char *text) {
    static const char *const openings[] = {
        "**Warning:** UserPromptSubmit operation blocked by hook:\n",
        "✗ **UserPromptSubmit blocked**: "};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *reason = string_after(text, openings[i]);
        if (!reason)
            continue;
        const char *end = strstr(reason, "\n\nOriginal prompt: ");
        session_report_outcome_new(
            conversation->session, "blocked_by_hook", false,
            (struct planlatch_text){reason, end ? (size_t)(end - reason) : strlen(reason)}, NULL);
        conversation_drop_words(conversation, "a hook blocked the message");
        return true;
    }
    return false;
}

static void take_models_reply(struct conversation *conversation) {
    conversation->has_spoken = true;
    session_accept_prompt(conversation->session);
    if (!words_await_call(conversation))
        session_take_reply(conversation->session, NULL);
}

/* A command that ran may have failed, but a plan or a question that fails has had no answer. */
static void confirm_answers(struct conversation *conversation, const json_t *id, bool has_failed) {
    SESSION_EACH_WAIT (wait, conversation->session) {
        const json_t *call = json_object_get(wait->request, "toolCall");
        if (!wait->answer.is_given ||
            !json_equal(json_object_get(call ? call : wait->request, "toolCallId"), id))
            continue;
        bool may_fail = wait->kind == KIND_PERMISSION && !conversation->is_cancelled;
        if (wait->answer.accepts ? has_failed && !may_fail
                                 : !has_failed && wait->kind != KIND_QUESTION)
            wait_moved_on_new(wait, NULL);
        else
            wait_applied(wait);
    }
}

static void take_call(struct conversation *conversation, const json_t *update) {
    const char *id = fields_peek(update, "toolCallId").data;
    bool has_failed = fields_is(update, "status", "failed");
    buffer_cut(&conversation->message, 0);
    if (has_failed || fields_is(update, "status", "completed")) {
        json_object_del(conversation->calls, id);
        confirm_answers(conversation, json_object_get(update, "toolCallId"), has_failed);
        return;
    }
    json_t *call = json_copy((json_t *)update);
    json_object_del(call, "sessionUpdate");
    json_object_update_missing(call, json_object_get(conversation->calls, id));
    json_object_set_new(conversation->calls, id, call);
}

void conversation_take_update(struct conversation *conversation, const json_t *update) {
    const json_t *claudes = json_object_get(json_object_get(update, "_meta"), "claudeCode");
    struct planlatch_text text = fields_peek(json_object_get(update, "content"), "text");
    bool is_message = fields_is(update, "sessionUpdate", "agent_message_chunk") && text.length;
    bool is_notice =
        fields_is(claudes, "kind", "informational") || string_after(text.data, "[MODE_UPDATE] ");
    if (is_message && (is_notice || !conversation->has_spoken) && conversation->prompt_id &&
        take_block(conversation, text.data))
        return;
    if (is_message && !is_notice && conversation->message.length < MESSAGE_BYTES_MAX)
        buffer_add(&conversation->message, text);
    if (fields_peek(update, "toolCallId").data)
        take_call(conversation, update);
    if (!is_notice && !json_object_get(claudes, "parentToolUseId") &&
        (is_message || fields_is(update, "sessionUpdate", "agent_thought_chunk") ||
         fields_is(update, "sessionUpdate", "tool_call")))
        take_models_reply(conversation);
}

bool conversation_end_turn(struct conversation *conversation, const json_t *reply) {
    const char *error = fields_peek(json_object_get(reply, "error"), "message").data;
    json_t *words = words_await_call(conversation) ? NULL : conversation_take_words(conversation);
    bool goes_on = words != NULL;
    json_auto_t *message = planlatch_text_encode(buffer_text(&conversation->message));
    conversation->is_cancelled = conversation->has_spoken = false;
    json_object_clear(conversation->calls);
    if (goes_on) {
        buffer_cut(&conversation->message, 0);
        conversation_call_new(conversation, conversation->prompt_id, "session/prompt",
                              prompt_of_new(words));
    } else {
        json_decref(TAKE(conversation->prompt_id));
        conversation_drop_words(conversation, error ? error : "the turn ended first");
        session_rest(conversation->session, message);
        session_drop_prompt(conversation->session);
    }
    /* A dialog that has no answer may outlive the turn: a subagent's, say. */
    SESSION_EACH_WAIT (wait, conversation->session) {
        if (!wait->answer.is_given || wait->words.stage)
            continue;
        if (wait->answer.accepts)
            wait_moved_on_new(wait, NULL);
        else
            wait_applied(wait);
    }
    return !goes_on;
}
