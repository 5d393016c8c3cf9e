#include "conversation.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define MESSAGE_BYTES_MAX 8192

void acp_send_new(struct stream *stream, json_t *message) {
    json_auto_t *whole = json_pack("{ss}", "jsonrpc", "2.0");
    json_object_update_new(whole, message);
    stream_insert_json(stream, whole);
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

void conversation_add_words_new(struct conversation *conversation, json_t *words) {
    if (!words)
        return;
    json_decref(TAKE(conversation->words));
    json_auto_t *id = json_string(ACP_OWN_ID);
    if (conversation->pipes->can_steer && !conversation->is_cancelled)
        conversation_call_new(conversation, id, "_session/steering", prompt_of_new(words));
    else
        conversation->words = words;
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
static void report_if_blocked(const struct conversation *conversation, const char *text) {
    static const char *const openings[] = {
        "**Warning:** UserPromptSubmit operation blocked by hook:\n",
        "✗ **UserPromptSubmit blocked**: "};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (strncmp(text, openings[i], strlen(openings[i])) != 0)
            continue;
        const char *reason = text + strlen(openings[i]),
                   *end = strstr(reason, "\n\nOriginal prompt: ");
        session_report_outcome(
            conversation->session, "blocked_by_hook", false,
            (struct planlatch_text){reason, end ? (size_t)(end - reason) : strlen(reason)},
            planlatch_text_of(NULL));
    }
}

static void confirm_answers(const struct conversation *conversation, const json_t *update) {
    for (struct wait *wait = LIST_FIRST(&conversation->session->waits), *next; wait; wait = next) {
        next = LIST_NEXT(wait, link);
        const json_t *call = json_object_get(wait->request, "toolCall");
        if (!wait->answer.is_given || conversation->is_cancelled ||
            !json_equal(json_object_get(call ? call : wait->request, "toolCallId"),
                        json_object_get(update, "toolCallId")))
            continue;
        bool has_failed = fields_is(update, "status", "failed");
        if (has_failed && wait->kind == KIND_PLAN)
            wait_moved_on_new(wait, NULL);
        else if (has_failed || fields_is(update, "status", "completed"))
            wait_applied(wait);
    }
}

void conversation_take_update(struct conversation *conversation, const json_t *update) {
    struct planlatch_text text = fields_peek(json_object_get(update, "content"), "text");
    if (fields_is(update, "sessionUpdate", "agent_message_chunk") && text.data) {
        if (!conversation->has_spoken && conversation->prompt_id)
            report_if_blocked(conversation, text.data);
        session_accept_prompt(conversation->session);
        conversation->has_spoken = true;
        if (conversation->message.length < MESSAGE_BYTES_MAX)
            buffer_add(&conversation->message, text);
    } else if (json_object_get(update, "toolCallId")) {
        conversation->has_spoken = true;
        buffer_cut(&conversation->message, 0);
        confirm_answers(conversation, update);
    }
}

bool conversation_end_turn(struct conversation *conversation) {
    bool goes_on = conversation->words != NULL;
    json_auto_t *message = planlatch_text_encode(buffer_text(&conversation->message));
    conversation->is_cancelled = false;
    if (goes_on) {
        conversation_call_new(conversation, conversation->prompt_id, "session/prompt",
                              prompt_of_new(TAKE(conversation->words)));
    } else {
        json_decref(TAKE(conversation->prompt_id));
        session_rest(conversation->session, message);
    }
    /* A dialog that has no answer may outlive the turn: a subagent's, say. */
    for (struct wait *wait = LIST_FIRST(&conversation->session->waits), *next; wait; wait = next) {
        next = LIST_NEXT(wait, link);
        if (wait->answer.is_given && !wait->answer.accepts)
            wait_applied(wait);
        else if (wait->answer.is_given)
            wait_moved_on_new(wait, NULL);
    }
    return !goes_on;
}
