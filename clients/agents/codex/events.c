/* Follows one thread: through its hooks, its transcript, and the shared server where that runs it.
 * It subscribes only during a turn, since the server closes no thread that has a subscriber. */
#include "events.h"

#include "app_server.h"
#include "clients/agents/kit/hooks/hook.h"
#include "plan.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "requests.h"

#include <string.h>

/* The key of a dialog in a terminal that runs its thread by itself. */
#define UNSEEN_DIALOG json_true()

static void subscribe(struct thread *thread) {
    if (!thread->is_subscribed && thread->session)
        app_server_call_new(thread, "thread/resume", json_pack("{sb}", "excludeTurns", true));
    thread->is_subscribed = thread->server && thread->session;
}

static void unsubscribe(struct thread *thread) {
    if (thread->is_subscribed)
        app_server_call_new(thread, "thread/unsubscribe", NULL);
    thread->is_subscribed = false;
}

/* A subagent's dialog outlasts the turn. Its key is its thread's id. */
static void end_own_waits(const struct thread *thread) {
    SESSION_EACH_WAIT (wait, thread->session)
        if (!json_object_get(thread->subagents, json_string_value(wait->key)))
            wait_moved_on_new(wait, NULL);
}

/* Every client hears of each thread's status. */
static void take_subagents_status(const struct thread *thread, const json_t *params) {
    const json_t *id = json_object_get(params, "threadId");
    if (json_array_size(json_object_get(json_object_get(params, "status"), "activeFlags")))
        session_wait_alone(thread->session, id, "A subagent of Codex's asks for a permission");
    else
        wait_moved_on_new(session_find(thread->session, id), NULL);
}

static void end_turn(struct thread *thread, bool was_interrupted) {
    json_object_clear(thread->file_changes);
    json_keep(&thread->plan_text, NULL);
    if (plan_take_turn_end(thread, was_interrupted))
        return;
    session_rest(thread->session, thread->last_message);
    if (!plan_wait(thread))
        end_own_waits(thread);
    unsubscribe(thread);
}

static void read_transcript(struct thread *thread);

static void take_turn_end(struct thread *thread, const json_t *turn) {
    bool is_completed = fields_is(turn, "status", "completed");
    const char *error = fields_peek(json_object_get(turn, "error"), "message").data;
    read_transcript(thread);
    if (is_completed) {
        requests_take_completed_turn(thread);
        session_take_reply(thread->session, NULL);
    }
    session_lose_words(thread->session, NULL, WORDS_ANY,
                       error          ? error
                       : is_completed ? "a hook of Codex's blocked the message"
                                      : "the turn was interrupted");
    end_turn(thread, !is_completed);
}

static void report_outcome(const struct thread *thread, const json_t *run) {
    bool is_blocked = fields_is(run, "status", "blocked");
    if (fields_is(run, "eventName", "userPromptSubmit") &&
        (is_blocked || fields_is(run, "status", "stopped")))
        session_report_outcome_new(
            thread->session, is_blocked ? "blocked_by_hook" : "stopped_by_hook", false,
            fields_peek(json_array_get(json_object_get(run, "entries"), 0), "text"),
            json_pack("{ss*}", "hook", fields_peek(run, "sourcePath").data));
}

/* A prompt becomes an item only once no hook has blocked it. */
static void take_user_item(const struct thread *thread, const json_t *item) {
    session_take_message(thread->session, json_object_get(item, "clientId"));
    if (string_after(fields_peek(item, "clientId").data, CODEX_OWN_MESSAGE))
        session_drop_prompt(thread->session);
    else
        session_accept_prompt(thread->session);
}

static void take_item(struct thread *thread, const json_t *item) {
    if (fields_is(item, "type", "userMessage"))
        take_user_item(thread, item);
    else if (!fields_is(item, "type", "hookPrompt") &&
             !fields_is(item, "type", "contextCompaction"))
        session_take_reply(thread->session, NULL);
    if (fields_is(item, "type", "fileChange"))
        json_object_set(thread->file_changes, fields_peek(item, "id").data,
                        json_object_get(item, "changes"));
}

static void take_notification(struct thread *thread, const json_t *message, const json_t *params) {
    const json_t *item = json_object_get(params, "item");
    if (fields_is(message, "method", "thread/status/changed")) {
        if (fields_is(json_object_get(params, "status"), "type", "active"))
            subscribe(thread);
    } else if (fields_is(message, "method", "turn/completed")) {
        take_turn_end(thread, json_object_get(params, "turn"));
    } else if (fields_is(message, "method", "item/started")) {
        take_item(thread, item);
    } else if (fields_is(message, "method", "item/completed")) {
        requests_take_status(thread, json_object_get(item, "id"),
                             fields_is(item, "status", "declined"));
    } else if (fields_is(message, "method", "item/commandExecution/outputDelta")) {
        requests_take_status(thread, json_object_get(params, "itemId"), false);
    } else if (fields_is(message, "method", "hook/completed")) {
        report_outcome(thread, json_object_get(params, "run"));
    } else if (fields_is(message, "method", "serverRequest/resolved")) {
        requests_take_resolved(thread, json_object_get(params, "requestId"));
    }
}

static void take_reply(struct thread *thread, const char *method, const json_t *reply) {
    if (strcmp(method, "thread/resume") == 0) {
        thread->is_subscribed &= json_object_get(reply, "result") != NULL;
        hook_caller_reply_new(TAKE(thread->prompt_hook), NULL);
    } else if (!requests_take_call_result(thread, reply)) {
        plan_take_reply(thread, method, reply);
    }
}

static void end_thread(struct thread *thread) {
    thread->has_ended = true;
    wakeups_in(thread->wakeups, 0);
}

static void on_server_message(void *context, const json_t *message) {
    struct thread *thread = context;
    const json_t *params = json_object_get(message, "params");
    bool is_of_thread = json_equal(json_object_get(params, "threadId"), thread->id);
    if (!message)
        websocket_free(TAKE(thread->server));
    if (!message || (is_of_thread && fields_is(message, "method", "thread/closed")))
        end_thread(thread);
    else if (!thread->session)
        return;
    else if (!params && fields_peek(message, "id").data)
        take_reply(thread, fields_peek(message, "id").data, message);
    else if (is_of_thread && json_object_get(message, "id"))
        requests_take(thread, message);
    else if (is_of_thread)
        take_notification(thread, message, params);
    else if (fields_is(message, "method", "thread/status/changed") &&
             json_object_get(thread->subagents, fields_peek(params, "threadId").data))
        take_subagents_status(thread, params);
}

/* Where there is no server to say so, a dialog shows only as a call that has no output yet. */
static void follow_unseen_dialogs(struct thread *thread, const json_t *payload) {
    if (fields_is(json_object_get(payload, "item"), "type", "UserMessage"))
        take_user_item(thread, json_object_get(payload, "item"));
    else if (fields_is(payload, "name", "request_user_input"))
        session_wait_alone(thread->session, UNSEEN_DIALOG, "Codex asks a question");
    else if (json_object_get(payload, "call_id") && json_object_get(payload, "output"))
        wait_moved_on_new(session_find(thread->session, UNSEEN_DIALOG), NULL);
    else if (fields_is(payload, "type", "turn_aborted") ||
             fields_is(payload, "type", "task_complete"))
        end_turn(thread, fields_is(payload, "type", "turn_aborted"));
}

static void read_transcript(struct thread *thread) {
    for (json_t *entry; (entry = line_tail_next(&thread->transcript, "payload"));
         json_decref(entry)) {
        const json_t *payload = json_object_get(entry, "payload");
        const json_t *item = json_object_get(payload, "item");
        if (fields_is(item, "type", "Plan") &&
            json_equal(json_object_get(payload, "turn_id"), thread->turn_id))
            json_keep(&thread->plan_text, json_object_get(item, "text"));
        else if (!thread->server && thread->session)
            follow_unseen_dialogs(thread, payload);
        else if (thread->session && json_object_get(payload, "call_id") &&
                 json_object_get(payload, "output"))
            requests_take_output(thread, payload);
    }
}

static bool look(void *context) {
    struct thread *thread = context;
    wakeups_on_change(thread->wakeups, thread->transcript.path);
    read_transcript(thread);
    if (thread->session && terminal_has_gone(&thread->terminal, thread->wakeups)) {
        session_free(TAKE(thread->session));
        hook_caller_reply_new(TAKE(thread->prompt_hook), NULL);
        unsubscribe(thread);
    }
    return !thread->has_ended;
}

static void open_session(struct thread *thread) {
    if (thread->server)
        terminal_find(&thread->terminal, json_string_value(thread->cwd));
    if (!thread->session)
        thread->session =
            session_new(thread->loop, thread->socket, CODEX_AGENT, thread->id, thread->cwd, thread);
}

/* The hook waits for the subscription, which would otherwise miss what the other hooks say. */
static void take_prompt(struct thread *thread, struct hook_caller *hook, const json_t *event) {
    bool is_ours = thread->stage == PLAN_STARTING;
    if (!is_ours && (thread->terminal.count != 1 || !thread->session))
        open_session(thread);
    json_keep(&thread->last_message, NULL);
    session_work(thread->session, json_object_get(event, "prompt"));
    if (!thread->stage)
        wait_moved_on_new(plan_wait(thread), NULL);
    hook_caller_reply_new(TAKE(thread->prompt_hook), NULL);
    if (!thread->server) {
        hook_caller_reply_new(hook, NULL);
        return;
    }
    thread->prompt_hook = hook;
    thread->is_subscribed = false;
    subscribe(thread);
}

static void open_transcript(struct thread *thread, const json_t *event) {
    thread->transcript = line_tail_at_end(fields_peek(event, "transcript_path").data);
    /* Started in the middle of a turn, it has to find that turn's plan. */
    if (thread->server && !fields_is(event, "hook_event_name", "UserPromptSubmit"))
        thread->transcript.offset = 0;
    read_transcript(thread);
}

static void take(void *context, struct hook_caller *hook, const json_t *event) {
    struct thread *thread = context;
    if (fields_peek(event, "agent_id").length) {
        json_object_set(thread->subagents, fields_peek(event, "agent_id").data, json_true());
        hook_caller_reply_new(hook, NULL);
        return;
    }
    json_keep(&thread->turn_id, json_object_get(event, "turn_id"));
    if (!thread->transcript.path)
        open_transcript(thread, event);
    json_keep(&thread->model, json_object_get(event, "model"));
    if (fields_is(event, "hook_event_name", "UserPromptSubmit")) {
        take_prompt(thread, hook, event);
    } else if (fields_is(event, "hook_event_name", "Stop")) {
        json_keep(&thread->last_message, json_object_get(event, "last_assistant_message"));
        subscribe(thread);
        plan_take_stop(thread, hook);
    } else {
        if (!thread->server && thread->session)
            session_wait_alone(thread->session, UNSEEN_DIALOG, "Codex asks for a permission");
        hook_caller_reply_new(hook, NULL);
    }
}

static void lose(void *context, const struct hook_caller *hook) {
    struct thread *thread = context;
    if (hook == thread->prompt_hook)
        thread->prompt_hook = NULL;
    else
        plan_lose_hook(thread);
}

static void *start(const struct session_process *process, const json_t *event) {
    struct thread *thread = alloc_zeroed(1, sizeof *thread);
    *thread = (struct thread){
        .loop = process->loop,
        .socket = process->socket,
        .wakeups = process->wakeups,
        .id = json_object_get(event, "session_id"),
        .cwd = json_object_get(event, "cwd"),
        .file_changes = json_object(),
        .subagents = json_object(),
    };
    thread->server = app_server_join(thread, process->agent, on_server_message);
    open_session(thread);
    return thread;
}

static void stop(void *context) {
    struct thread *thread = context;
    session_free(thread->session);
    websocket_free(thread->server);
    line_tail_deinit(&thread->transcript);
    json_t *const owned[] = {thread->turn_id,      thread->model,     thread->last_message,
                             thread->file_changes, thread->subagents, thread->plan_text};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        json_decref(owned[i]);
    free(thread);
}

const struct session_machine codex_machine = {start, take, lose, look, stop, "CODEX_THREAD_ID"};

bool codex_hook_run(const char *socket, struct planlatch_error *error) {
    json_auto_t *event = hook_read_event(error);
    /* A subagent's hooks name its parent's thread, and only its dialogs are followed. */
    bool is_ignored = fields_peek(event, "agent_id").length &&
                      !fields_is(event, "hook_event_name", "PermissionRequest");
    return event &&
           (is_ignored || hook_call(&codex_machine, CODEX_AGENT,
                                    fields_peek(event, "session_id").data, socket, event, error));
}
