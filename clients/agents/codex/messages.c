#include "messages.h"

#include "app_server.h"
#include "open_questions.h"
#include "plan.h"
#include "proto/fields.h"
#include "proto/text.h"
#include "reply.h"
#include "requests.h"
#include "subagents.h"
#include "transcript.h"
#include "turn.h"

static void report_outcome(const struct thread *thread, const json_t *run) {
    bool is_blocked = fields_is(run, "status", "blocked");
    if (fields_is(run, "eventName", "userPromptSubmit") &&
        (is_blocked || fields_is(run, "status", "stopped")))
        session_report_outcome_new(
            thread->session, is_blocked ? "blocked_by_hook" : "stopped_by_hook", false,
            fields_peek(json_array_get(json_object_get(run, "entries"), 0), "text"),
            json_pack("{ss*}", "hook", fields_peek(run, "sourcePath").data));
}

/* Its message is "Reconnecting... 2/5", and its details have the cause. */
static void take_retry(const struct thread *thread, const json_t *error) {
    struct turn_retry retry = {.error = fields_peek(error, "additionalDetails")};
    const char *count = string_after(fields_peek(error, "message").data, "Reconnecting... ");
    char *rest = NULL;
    retry.attempt = count ? (int)strtol(count, &rest, 10) : 0;
    retry.attempts_max = rest && *rest == '/' ? (int)strtol(rest + 1, NULL, 10) : 0;
    if (!retry.error.length)
        retry.error = fields_peek(error, "message");
    session_retry(thread->session, retry);
}

/* The command as the model wrote it, without the shell around it. */
static json_t *command_of(const json_t *item) {
    const json_t *actions = json_object_get(item, "commandActions");
    return json_object_get(json_array_size(actions) == 1 ? json_array_get(actions, 0) : item,
                           "command");
}

static void show_step(const struct thread *thread, const json_t *item) {
    struct session *session = thread->session;
    const char *id = fields_peek(item, "id").data, *tool = fields_peek(item, "tool").data;
    if (fields_is(item, "type", "commandExecution")) {
        json_object_set(thread->commands, id, command_of(item));
        session_begin_call(session, id, "shell", command_of(item));
    } else if (fields_is(item, "type", "fileChange")) {
        session_begin_call(session, id, "apply_patch",
                           json_array_get(json_object_get(item, "changes"), 0));
    } else if (tool) {
        session_begin_call(session, id, tool, json_object_get(item, "arguments"));
    } else if (fields_is(item, "type", "agentMessage") || fields_is(item, "type", "reasoning") ||
               fields_is(item, "type", "plan")) {
        session_end_call(session, NULL);
    } else {
        session_begin_call(session, id, fields_peek(item, "type").data, item);
    }
}

static bool is_models_step(const json_t *item) {
    return !fields_is(item, "type", "hookPrompt") &&
           !fields_is(item, "type", "contextCompaction") &&
           !fields_is(item, "type", "subAgentActivity") && !fields_is(item, "source", "userShell");
}

static void take_started_item(struct thread *thread, const json_t *params) {
    const json_t *item = json_object_get(params, "item");
    if (fields_is(item, "type", "exitedReviewMode")) {
        json_keep(&thread->turn.outer_id, json_object_get(params, "turnId"));
    } else if (fields_is(item, "type", "userMessage")) {
        codex_turn_take_message(thread, json_object_get(item, "clientId"),
                                json_object_get(item, "content"));
    } else if (is_models_step(item)) {
        codex_turn_take_step(thread);
        show_step(thread, item);
    }
}

static void take_completed_item(struct thread *thread, const json_t *item) {
    const char *id = fields_peek(item, "id").data;
    if (id) {
        json_object_del(thread->commands, id);
        session_end_call(thread->session, id);
    }
    if (fields_is(item, "type", "agentMessage"))
        codex_turn_take_words(thread, item, json_object_get(item, "text"));
}

static void take_turn_end(struct thread *thread, const json_t *turn) {
    codex_transcript_read(thread);
    codex_turn_end(thread, json_object_get(turn, "id"), fields_is(turn, "status", "interrupted"),
                   json_object_get(turn, "error"));
}

static void take_own_news(struct thread *thread, const json_t *message, const json_t *params) {
    const json_t *turn = json_object_get(params, "turn");
    if (fields_is(message, "method", "turn/started")) {
        thread->subscription = SUBSCRIPTION_HELD;
        codex_turn_begin(thread, json_object_get(turn, "id"));
    } else if (fields_is(message, "method", "turn/completed")) {
        take_turn_end(thread, turn);
    } else if (fields_is(message, "method", "item/started")) {
        take_started_item(thread, params);
    } else if (fields_is(message, "method", "item/completed")) {
        take_completed_item(thread, json_object_get(params, "item"));
    } else if (fields_is(message, "method", "error") && fields_is_true(params, "willRetry")) {
        take_retry(thread, json_object_get(params, "error"));
    } else if (string_after(fields_peek(message, "method").data, "thread/goal/")) {
        codex_turn_take_goal(thread, json_object_get(params, "goal"));
    } else if (fields_is(message, "method", "hook/completed")) {
        report_outcome(thread, json_object_get(params, "run"));
    } else if (json_object_get(message, "id")) {
        codex_turn_take_step(thread);
    }
}

static void take_subagents_news(const struct thread *thread, const json_t *message,
                                const json_t *params) {
    if (fields_is(message, "method", "thread/status/changed"))
        codex_subagents_take_status(thread, params);
    else if (fields_is(message, "method", "turn/completed"))
        requests_take_turn_end(thread, json_object_get(params, "threadId"),
                               fields_is(json_object_get(params, "turn"), "status", "completed"));
}

static bool was_declined(const json_t *item) {
    const json_t *error = json_object_get(item, "error");
    return fields_is(item, "status", "declined") ||
           fields_is(error, "message", "user rejected MCP tool call") ||
           fields_is(error, "message", "user cancelled MCP tool call");
}

/* These count alike from the thread and from its subagents. */
static void follow_calls(struct thread *thread, const json_t *message, const json_t *params) {
    json_t *item = json_object_get(params, "item");
    const char *id = fields_peek(item, "id").data;
    codex_subagents_take_item(thread, item);
    if (json_object_get(message, "id")) {
        requests_take(thread, message);
    } else if (fields_is(message, "method", "item/started")) {
        if (fields_is(item, "type", "fileChange") || fields_is(item, "type", "mcpToolCall"))
            json_object_set(thread->calls, id, item);
    } else if (id && fields_is(message, "method", "item/completed")) {
        json_object_del(thread->calls, id);
        requests_take_status(thread, json_object_get(item, "id"), was_declined(item));
    } else if (fields_is(message, "method", "item/commandExecution/outputDelta")) {
        requests_take_status(thread, json_object_get(params, "itemId"), false);
    } else if (fields_is(message, "method", "serverRequest/resolved")) {
        requests_take_resolved(thread, json_object_get(params, "requestId"));
    }
}

/* If the turn is over already, the transcript says how it ended. */
static void take_subscription(struct thread *thread, const json_t *reply) {
    codex_transcript_read(thread);
    if (thread->subscription == SUBSCRIPTION_ASKED)
        thread->subscription =
            app_server_says_active(reply) ? SUBSCRIPTION_HELD : SUBSCRIPTION_NONE;
    hook_caller_reply_new(TAKE(thread->prompt_hook), NULL);
}

static void take_reply(struct thread *thread, const json_t *reply) {
    struct wait *wait = app_server_caller(thread, reply);
    if (wait && json_is_string(wait->key))
        open_questions_take_call_result(wait, reply);
    else if (wait)
        requests_take_call_result(wait, reply);
    else if (fields_is(reply, "id", CALL_SUBSCRIBE))
        take_subscription(thread, reply);
    else if (!codex_reply_take_call_result(thread, reply) &&
             !codex_turn_take_call_result(thread, reply) &&
             !codex_subagents_take_call_result(thread, reply))
        plan_take_reply(thread, fields_peek(reply, "id").data, reply);
}

/* The end of the server's process tells whether it has died. */
static void lose_server(struct thread *thread) {
    app_server_leave(thread);
    if (!thread->session)
        return;
    SESSION_EACH_WAIT (wait, thread->session)
        wait_fail(wait, "Codex's server has hung up");
    if (!thread->reply_id)
        session_reply_failed(thread->session, "Codex's server has hung up");
}

void codex_take_message(void *context, const json_t *message) {
    struct thread *thread = context;
    const json_t *params = json_object_get(message, "params");
    bool is_own = json_equal(json_object_get(params, "threadId"), thread->id);
    if (message && !thread->session)
        return;
    if (!message) {
        lose_server(thread);
    } else if (!params && fields_peek(message, "id").data) {
        take_reply(thread, message);
    } else if (is_own) {
        take_own_news(thread, message, params);
        follow_calls(thread, message, params);
    } else if (codex_subagents_include(thread, fields_peek(params, "threadId").data)) {
        take_subagents_news(thread, message, params);
        follow_calls(thread, message, params);
    } else {
        return;
    }
    wakeups_in(thread->process->wakeups, 0);
}
