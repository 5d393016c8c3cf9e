#include "turns.h"

#include "agent_notice.h"
#include "clients/agents/kit/items/json_text.h"
#include "dialog.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

#define OWN_PROMPT_ID ACP_OWN_ID "reply to "

static bool is_ours(const struct acp_turn *turn) {
    return string_after(json_string_value(turn->prompt_id), OWN_PROMPT_ID);
}

static void forget(struct acp_turn *turn) {
    json_decref(turn->prompt_id);
    json_decref(turn->message_id);
    buffer_deinit(&turn->message);
    *turn = (struct acp_turn){0};
}

static void begin(struct conversation *conversation, json_t *prompt_id, const json_t *text) {
    forget(&conversation->turn);
    conversation->turn.prompt_id = json_incref(prompt_id);
    session_work(conversation->session, text);
    session_act(conversation->session, ACTIVITY_MODEL);
}

static void begin_editors(struct conversation *conversation, const json_t *request) {
    const json_t *blocks = json_object_get(json_object_get(request, "params"), "prompt");
    size_t first = 0;
    while (first < json_array_size(blocks) &&
           !fields_is(json_array_get(blocks, first), "type", "text"))
        first++;
    begin(conversation, json_object_get(request, "id"),
          json_object_get(json_array_get(blocks, first), "text"));
}

bool turns_take_prompt(struct conversation *conversation, const json_t *request,
                       struct planlatch_text line) {
    if (is_ours(&conversation->turn)) {
        json_array_append_new(conversation->held_prompts,
                              json_stringn_nocheck(line.data, line.length));
        return false;
    }
    begin_editors(conversation, request);
    return true;
}

static void release_prompts(struct conversation *conversation, bool are_cancelled) {
    struct proxy *proxy = &conversation->pipes->proxy;
    size_t i;
    const json_t *line;
    json_array_foreach (conversation->held_prompts, i, line) {
        json_auto_t *request = json_text_parse(planlatch_text_of_json(line), NULL);
        if (are_cancelled) {
            acp_send_new(&proxy->to_host,
                         json_pack("{sO? s{ss}}", "id", json_object_get(request, "id"), "result",
                                   "stopReason", "cancelled"));
        } else {
            stream_insert(&proxy->to_agent, planlatch_text_of_json(line));
            begin_editors(conversation, request);
        }
    }
    json_array_clear(conversation->held_prompts);
}

static void reply(struct session *session, json_t *text) {
    struct conversation *conversation = session->context;
    const json_t *session_id = json_object_get(session->origin, "sessionId");
    json_auto_t *id = json_sprintf(OWN_PROMPT_ID "%s", json_string_value(session_id));
    /* No agent echoes a prompt. */
    acp_send_new(&conversation->pipes->proxy.to_host,
                 json_pack("{ss s{sO s{ss s{ss sO}}}}", "method", "session/update", "params",
                           "sessionId", session_id, "update", "sessionUpdate", "user_message_chunk",
                           "content", "type", "text", "text", text));
    begin(conversation, id, text);
    conversation_prompt_new(conversation, json_incref(text));
}

static void give_up_waits(struct conversation *conversation) {
    conversation->turn.is_stopped = true;
    dialog_cancel_all(conversation, NULL);
    conversation_drop_words(conversation, "the turn was cancelled");
    session_end_waits(conversation->session);
}

static void stop(struct session *session) {
    conversation_call_new(session->context, NULL, "session/cancel", json_object());
    give_up_waits(session->context);
}

void turns_take_cancel(struct conversation *conversation) {
    give_up_waits(conversation);
    release_prompts(conversation, true);
}

struct turn_adapter turns_adapter(bool takes_replies) {
    return (struct turn_adapter){
        .reply = takes_replies ? reply : NULL,
        .why_no_reply = "To reply from here, have the editor run 'planlatch acp --replies'.",
        .command_marks = "/",
        .stop = stop,
    };
}

static bool take_block(struct conversation *conversation, const json_t *update) {
    AUTO_FREE char *reason = agent_notice_block_reason(update);
    if (!reason)
        return false;
    session_report_outcome_new(conversation->session, "blocked_by_hook", false,
                               planlatch_text_of(reason), NULL);
    conversation_drop_words(conversation, "a hook blocked the message");
    return true;
}

static void add_to_message(struct acp_turn *turn, json_t *id, struct planlatch_text text) {
    if (turn->is_message_over || (id && turn->message_id && !json_equal(id, turn->message_id)))
        buffer_cut(&turn->message, 0);
    turn->is_message_over = false;
    json_keep(&turn->message_id, id);
    buffer_add(&turn->message, text);
}

static void take_models_step(struct conversation *conversation) {
    conversation->turn.has_news = conversation->turn.has_spoken = true;
    if (is_ours(&conversation->turn))
        session_reply_arrived(conversation->session);
    session_accept_prompt(conversation->session);
    if (!conversation_words_await_call(conversation))
        session_take_reply(conversation->session, NULL);
}

/* Claude's says when a limit lifts. It also ends a turn that no prompt began, such as the one that
 * follows a command in the background. */
static void take_usage(struct conversation *conversation, const json_t *meta) {
    struct acp_turn *turn = &conversation->turn;
    const json_t *limit = json_object_get(meta, "_claude/rateLimit");
    if (limit)
        turn->retry_at = json_text_limit_lifts_at(limit);
    const json_t *origin = json_object_get(meta, "_claude/origin");
    if (turn->prompt_id || !turn->message.length || !origin || fields_is(origin, "kind", "human"))
        return;
    session_work(conversation->session, NULL);
    session_end_turn(
        conversation->session,
        (struct turn_ending){TURN_FINISHED, buffer_text(&turn->message), .is_sequel = true});
    forget(turn);
}

void turns_take_update(struct conversation *conversation, const json_t *update) {
    struct acp_turn *turn = &conversation->turn;
    const json_t *meta = json_object_get(update, "_meta");
    if (json_object_get(json_object_get(meta, "claudeCode"), "parentToolUseId") ||
        json_object_get(meta, "parentToolCallId"))
        return; /* a subagent's */
    bool is_notice = agent_notice_is_marked(update);
    if ((turn->prompt_id && (is_notice || !turn->has_spoken) && take_block(conversation, update)) ||
        is_notice)
        return;
    struct planlatch_text text = fields_peek(json_object_get(update, "content"), "text");
    if (fields_is(update, "sessionUpdate", "agent_message_chunk") && text.length) {
        add_to_message(turn, json_object_get(update, "messageId"), text);
        take_models_step(conversation);
    } else if (fields_is(update, "sessionUpdate", "agent_thought_chunk")) {
        take_models_step(conversation);
    } else if (fields_is(update, "sessionUpdate", "tool_call")) {
        turn->is_message_over = true;
        take_models_step(conversation);
    } else if (fields_is(update, "sessionUpdate", "usage_update")) {
        take_usage(conversation, meta);
    }
}

/* NULL unless the turn has failed. Free it. */
static char *failure_in(const json_t *reply) {
    static const char *const reasons[][2] = {
        {"max_tokens", "The model has reached its limit of tokens."},
        {"max_turn_requests", "The agent has reached its limit of requests for one turn."},
        {"refusal", "The model has refused to go on."},
    };
    const json_t *error = json_object_get(reply, "error"),
                 *result = json_object_get(reply, "result");
    if (json_is_object(error)) {
        const char *message = fields_peek(error, "message").data;
        const char *details = fields_peek(json_object_get(error, "data"), "details").data;
        return alloc_format("%s%s%s", message ? message : "The agent has failed",
                            details ? ": " : "", details ? details : "");
    }
    /* Claude tells JetBrains' editors this way. */
    const json_t *air = json_object_get(
        json_object_get(json_object_get(json_object_get(result, "_meta"), "jetbrains"), "air"),
        "sessionFailure");
    if (fields_is(air, "severity", "error"))
        return alloc_string(fields_peek(air, "title"));
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (fields_is(result, "stopReason", reasons[i][0]))
            return alloc_format("%s", reasons[i][1]);
    return NULL;
}

static void end(struct conversation *conversation, const json_t *reply) {
    struct session *session = conversation->session;
    const struct acp_turn *turn = &conversation->turn;
    bool is_stopped = turn->is_stopped || turn->is_cancelled ||
                      fields_is(json_object_get(reply, "result"), "stopReason", "cancelled");
    AUTO_FREE char *failure = is_stopped ? NULL : failure_in(reply);
    conversation_drop_words(conversation, failure ? failure : "the turn ended first");
    session_reply_failed(session, failure      ? failure
                                  : is_stopped ? "the turn was stopped before the model answered"
                                               : "the model said nothing, so a hook may have "
                                                 "blocked it");
    struct turn_ending ending = {TURN_FINISHED, .message = buffer_text(&turn->message)};
    if (is_stopped) {
        ending.outcome = TURN_STOPPED;
        session_accept_prompt(session);
    } else if (failure) {
        ending.outcome = TURN_FAILED;
        ending.error = planlatch_text_of(failure);
        ending.retry_at = turn->retry_at;
        /* Claude also sends its error as a message. */
        if (ending.message.length && strstr(failure, ending.message.data))
            ending.message = (struct planlatch_text){0};
    }
    if (ending.outcome == TURN_FINISHED && !turn->has_news)
        session_rest(session);
    else
        session_end_turn(session, ending);
    session_drop_prompt(session);
}

bool turns_take_end(struct conversation *conversation, const json_t *reply) {
    struct acp_turn *turn = &conversation->turn;
    json_t *words =
        conversation_words_await_call(conversation) ? NULL : conversation_take_words(conversation);
    if (words) {
        turn->is_cancelled = turn->has_spoken = false;
        turn->is_message_over = true;
        conversation_prompt_new(conversation, words);
        conversation_end_calls(conversation);
        return false;
    }
    bool is_editors = !is_ours(turn);
    end(conversation, reply);
    forget(turn);
    conversation_end_calls(conversation);
    release_prompts(conversation, false);
    return is_editors;
}

void turns_close(struct conversation *conversation, bool is_lost) {
    conversation_drop_words(conversation, "the session ended");
    if (is_lost)
        session_lose_agent(conversation->session, buffer_text(&conversation->turn.message));
    release_prompts(conversation, true);
    forget(&conversation->turn);
}
