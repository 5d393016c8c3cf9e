/* Follows one thread: through its hooks, its transcript, and the shared server where that runs it.
 */
#include "events.h"

#include "app_server.h"
#include "clients/agents/kit/hooks/hook.h"
#include "clients/agents/kit/session/folder.h"
#include "clients/base/text/buffer.h"
#include "messages.h"
#include "plan.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "subagents.h"
#include "transcript.h"
#include "turn.h"

#define UNSEEN_NOTE                                                                                \
    "*Codex's terminal has gone, but its server may go on with the turn unseen.*\n\n"

extern const struct agent codex_agent;

static bool is_busy(const struct thread *thread) {
    return thread->session &&
           (thread->turn.is_open || thread->turn.outcome || thread->stage || thread->prompt_hook ||
            thread->has_goal || session_reply_text(thread->session) ||
            codex_subagents_are_working(thread));
}

static void lose_agent(const struct thread *thread, const char *note) {
    AUTO_BUFFER struct buffer message = {0};
    buffer_add_string(&message, note);
    buffer_add(&message, planlatch_text_of_json(thread->turn.message));
    session_lose_agent(thread->session, buffer_text(&message));
}

static void follow_terminal(struct thread *thread) {
    struct wakeups *wakeups = thread->process->wakeups;
    bool has_gone = terminal_has_gone(&thread->terminal, wakeups);
    if (has_gone && terminal_was_cut_off(&thread->terminal))
        lose_agent(thread, thread->is_shared ? UNSEEN_NOTE : "");
    if (has_gone || (terminal_has_moved_on(&thread->terminal, wakeups) && !is_busy(thread)))
        session_free(TAKE(thread->session));
}

static bool look(void *context) {
    struct thread *thread = context;
    wakeups_on_change(thread->process->wakeups, thread->transcript.path);
    wakeups_on_change(thread->process->wakeups, thread->lock);
    codex_transcript_read(thread);
    codex_turn_settle(thread);
    if (thread->session) {
        codex_subagents_look(thread);
        follow_terminal(thread);
    }
    if (!is_busy(thread))
        app_server_leave(thread);
    /* The process outlasts its terminal, or the hooks of a turn that goes on would start another.
     */
    thread->is_closed = thread->lock ? access(thread->lock, F_OK) < 0 : !thread->session;
    return !thread->is_closed;
}

static void open_session(struct thread *thread) {
    const struct session_process *process = thread->process;
    if (app_server_join(thread))
        terminal_find(&thread->terminal, json_string_value(thread->cwd));
    else if (!thread->is_shared)
        terminal_set(&thread->terminal, process->agent);
    if (!thread->session)
        thread->session = session_new(process->loop, process->socket, CODEX_AGENT, thread->id,
                                      thread->cwd, thread);
    session_note_window(thread->session,
                        thread->terminal.count == 1 ? thread->terminal.suspects[0] : 0);
    codex_turn_offer(thread);
}

/* The hook waits for the subscription, which would otherwise miss what the other hooks say. */
static void take_prompt(struct thread *thread, struct hook_caller *hook, const json_t *event) {
    bool is_ours = thread->session && (thread->stage || session_reply_text(thread->session) ||
                                       thread->turn.has_prompt);
    if (!is_ours && (thread->terminal.count != 1 || !thread->session))
        open_session(thread);
    codex_turn_take_prompt(thread, json_object_get(event, "prompt"));
    hook_caller_reply_new(TAKE(thread->prompt_hook), NULL);
    if (thread->is_shared)
        app_server_subscribe(thread);
    if (thread->subscription == SUBSCRIPTION_ASKED)
        thread->prompt_hook = hook;
    else
        hook_caller_reply_new(hook, NULL);
}

static void take_later_hook(struct thread *thread, struct hook_caller *hook, const json_t *event) {
    /* This process may have started in the middle of the turn. */
    thread->turn.has_prompt |= !thread->session->state;
    if (!thread->session->state)
        codex_turn_take_step(thread);
    if (thread->is_shared)
        app_server_subscribe(thread);
    if (fields_is(event, "hook_event_name", "Stop")) {
        codex_turn_take_words(thread, NULL, json_object_get(event, "last_assistant_message"));
        plan_take_stop(thread, hook);
    } else {
        codex_transcript_expect_output(thread, "Codex asks for a permission");
        hook_caller_reply_new(hook, NULL);
    }
}

static void take(void *context, struct hook_caller *hook, const json_t *event) {
    struct thread *thread = context;
    if (fields_peek(event, "agent_id").length) {
        if (thread->session)
            codex_subagents_take_hook(thread, event);
        hook_caller_reply_new(hook, NULL);
        return;
    }
    codex_turn_begin(thread, json_object_get(event, "turn_id"));
    codex_transcript_open(thread, event);
    json_keep(&thread->model, json_object_get(event, "model"));
    if (fields_is(event, "hook_event_name", "UserPromptSubmit"))
        take_prompt(thread, hook, event);
    else if (thread->session && thread->turn.is_open)
        take_later_hook(thread, hook, event);
    else
        hook_caller_reply_new(hook, NULL);
}

static void lose(void *context, const struct hook_caller *hook) {
    struct thread *thread = context;
    if (hook == thread->prompt_hook)
        thread->prompt_hook = NULL;
    else
        plan_lose_hook(thread);
}

static char *find_lock(const char *thread_id) {
    AUTO_FREE char *folder = agent_folder(&codex_agent);
    AUTO_FREE char *path = alloc_format("%s/thread-writer-locks/%s.lock", folder, thread_id);
    return access(path, F_OK) == 0 ? TAKE(path) : NULL;
}

static void *start(const struct session_process *process, const json_t *event) {
    struct thread *thread = alloc_zeroed(1, sizeof *thread);
    *thread = (struct thread){
        .process = process,
        .id = json_object_get(event, "session_id"),
        .cwd = json_object_get(event, "cwd"),
        .lock = find_lock(fields_peek(event, "session_id").data),
        .listener = codex_take_message,
        .calls = json_object(),
        .commands = json_object(),
        .subagents = json_object(),
    };
    open_session(thread);
    return thread;
}

/* Unless Codex has closed the thread, the process that ran it has ended. */
static void stop(void *context) {
    struct thread *thread = context;
    app_server_leave(thread);
    codex_transcript_read(thread);
    codex_turn_settle(thread);
    if (!thread->is_closed && (thread->is_shared || terminal_was_cut_off(&thread->terminal)))
        lose_agent(thread, "");
    session_free(TAKE(thread->session));
    app_server_leave(thread);
    codex_turn_forget(thread);
    terminal_deinit(&thread->terminal);
    line_tail_deinit(&thread->transcript);
    json_t *const owned[] = {thread->model,     thread->calls,     thread->commands,
                             thread->subagents, thread->plan_text, thread->reply_id};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        json_decref(owned[i]);
    free(thread->lock);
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
