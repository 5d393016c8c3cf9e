#include "turn.h"

#include "app_server.h"
#include "open_questions.h"
#include "plan.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"
#include "proto/text.h"
#include "reply.h"
#include "requests.h"
#include "subagents.h"

#include <string.h>

#define CALL_STOP "stop"
#define CALL_COMMANDS "thread/backgroundTerminals/list"
#define JOINED_NOTE "*Your reply joined a turn that had just begun in Codex's terminal.*\n\n"

static void stop_turn(struct session *session) {
    struct thread *thread = session->context;
    app_server_subscribe(thread);
    app_server_call_as_new(thread, CALL_STOP, "turn/interrupt",
                           json_pack("{sO*}", "turnId", thread->turn.id));
}

static bool is_among(const char *word, const char *const *words) {
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

/* A profile, a folder or a prompt may be spelled like a command. */
static bool is_headless(pid_t codex) {
    static const char *const commands[] = {"exec", "e", "review", NULL};
    static const char *const take_names[] = {"-p", "--profile", "-C", "--cd", "--add-dir", NULL};
    AUTO_FREE char **arguments = process_arguments(codex);
    for (char **each = arguments; each && each[0] && each[1] && strcmp(*each, "--") != 0; each++)
        if (is_among(each[1], commands) && !is_among(each[0], take_names))
            return true;
    return false;
}

void codex_turn_offer(const struct thread *thread) {
    static const struct turn_adapter
        shared = {.reply = codex_reply_send, .stop = stop_turn},
        apart = {.why_no_reply = "This Codex runs without its shared server, as it does with -c, "
                                 "-p or --no-daemon, so only its own terminal can prompt it."},
        headless = {.why_no_reply = "codex exec ends with its turn.", .is_headless = true};
    session_offer(thread->session, thread->is_shared                     ? &shared
                                   : is_headless(thread->process->agent) ? &headless
                                                                         : &apart);
}

void codex_turn_forget(struct thread *thread) {
    json_decref(thread->turn.id);
    json_decref(thread->turn.outer_id);
    json_decref(thread->turn.message);
    json_decref(thread->turn.error);
    thread->turn = (struct thread_turn){0};
}

static void work(const struct thread *thread, const json_t *prompt) {
    session_work(thread->session, prompt);
    session_end_call(thread->session, "");
}

void codex_turn_begin(struct thread *thread, const json_t *id) {
    if (json_equal(id, thread->turn.id))
        return;
    thread->turn.awaits_commands = false;
    codex_turn_settle(thread);
    codex_turn_forget(thread);
    thread->turn = (struct thread_turn){.id = json_incref((json_t *)id), .is_open = true};
    if (thread->has_goal && thread->session)
        work(thread, NULL);
}

void codex_turn_take_goal(struct thread *thread, const json_t *goal) {
    bool is_active = fields_is(goal, "status", "active");
    if (is_active && !thread->has_goal) {
        session_hold_prompt(thread->session, json_object_get(goal, "objective"));
        session_accept_prompt(thread->session);
    }
    thread->turn.ends_goal |= thread->has_goal && !is_active;
    thread->has_goal = is_active;
}

void codex_turn_take_prompt(struct thread *thread, const json_t *prompt) {
    thread->turn.has_prompt = true;
    work(thread, prompt);
    if (!thread->stage)
        wait_moved_on_new(plan_wait(thread), NULL);
}

void codex_turn_take_message(struct thread *thread, const json_t *client_id,
                             const json_t *content) {
    struct session *session = thread->session;
    session_take_message(session, client_id);
    bool is_answer =
        open_questions_take_message(thread, fields_peek(json_array_get(content, 0), "text"));
    if (codex_reply_take_message(thread, client_id) || is_answer ||
        string_after(json_string_value(client_id), CODEX_OWN_MESSAGE))
        session_drop_prompt(session);
    else
        session_accept_prompt(session);
    thread->turn.has_content = true;
}

void codex_turn_take_step(struct thread *thread) {
    if (!thread->turn.is_open)
        return;
    thread->turn.has_content = true;
    if (thread->session->state != SESSION_WORKING)
        work(thread, NULL);
    session_take_reply(thread->session, NULL);
}

void codex_turn_take_words(struct thread *thread, const json_t *item, const json_t *text) {
    if (!thread->turn.is_open)
        return;
    codex_turn_take_step(thread);
    if (json_string_length(text))
        json_keep(&thread->turn.message, text);
    open_questions_take(thread, item);
}

static void end_waits(struct thread *thread, bool was_interrupted, const char *error) {
    bool is_completed = !was_interrupted && !error;
    if (is_completed)
        session_take_reply(thread->session, NULL);
    SESSION_EACH_WAIT (wait, thread->session)
        if (!wait->adapter)
            wait_moved_on_new(wait, NULL);
    /* An answer that Codex took, and whose words it lost, gets that as its reason. */
    session_lose_words(thread->session, NULL, WORDS_ANY,
                       error          ? error
                       : is_completed ? "a hook of Codex's blocked the message"
                                      : "the turn was interrupted");
    requests_take_turn_end(thread, thread->id, is_completed);
    plan_take_turn_end(thread, !is_completed);
}

static void complete_message(struct thread *thread) {
    struct thread_turn *turn = &thread->turn;
    AUTO_BUFFER struct buffer message = {0};
    buffer_add_string(&message, turn->was_joined ? JOINED_NOTE : "");
    buffer_add(&message, planlatch_text_of_json(turn->message));
    open_questions_take_turn_end(thread, &message);
    json_decref(turn->message);
    turn->message = planlatch_text_encode(buffer_text(&message));
}

static bool is_usage_limit(const json_t *error) {
    return fields_is(error, "codexErrorInfo", "usageLimitExceeded") ||
           fields_is(error, "codex_error_info", "usage_limit_exceeded");
}

bool codex_turn_ends_with(const struct thread *thread, const json_t *id) {
    return json_equal(id, thread->turn.id) || json_equal(id, thread->turn.outer_id);
}

void codex_turn_end(struct thread *thread, const json_t *id, bool was_interrupted,
                    const json_t *error) {
    struct thread_turn *turn = &thread->turn;
    const char *reason = was_interrupted ? NULL : fields_peek(error, "message").data;
    if (!turn->is_open)
        return;
    end_waits(thread, was_interrupted, reason);
    /* The hook of a prompt that was queued can overtake the server's news. */
    if (!codex_turn_ends_with(thread, id))
        return;
    if (reason)
        codex_turn_take_step(thread);
    codex_reply_take_turn_end(thread);
    complete_message(thread);
    turn->is_open = false;
    turn->outcome = was_interrupted ? TURN_STOPPED : reason ? TURN_FAILED : TURN_FINISHED;
    turn->error = json_string(reason);
    if (!is_usage_limit(error))
        turn->limit_lifts_at = 0;
    turn->awaits_commands = thread->server && json_object_size(thread->commands);
    if (turn->awaits_commands)
        app_server_call_new(thread, CALL_COMMANDS, NULL);
    codex_turn_settle(thread);
}

bool codex_turn_take_call_result(struct thread *thread, const json_t *reply) {
    if (!fields_is(reply, "id", CALL_COMMANDS))
        return fields_is(reply, "id", CALL_STOP);
    size_t i;
    json_t *each;
    json_object_clear(thread->commands);
    json_array_foreach (json_object_get(json_object_get(reply, "result"), "data"), i, each)
        json_object_set(thread->commands, fields_peek(each, "itemId").data,
                        json_object_get(each, "command"));
    requests_take_commands(thread);
    thread->turn.awaits_commands = false;
    codex_turn_settle(thread);
    return true;
}

static void name_what_runs(const struct thread *thread, struct buffer *names) {
    const char *id;
    const json_t *command;
    json_object_foreach (thread->commands, id, command) {
        buffer_add_string(names, names->length ? "; " : "");
        buffer_add(names, planlatch_text_of_json(command));
    }
    if (codex_subagents_are_working(thread))
        buffer_add_string(names, names->length ? "; a subagent" : "a subagent");
}

void codex_turn_settle(struct thread *thread) {
    struct thread_turn *turn = &thread->turn;
    struct session *session = thread->session;
    if (!session || turn->is_open || thread->stage || (turn->awaits_commands && thread->server))
        return;
    AUTO_BUFFER struct buffer running = {0};
    name_what_runs(thread, &running);
    enum turn_outcome outcome = turn->outcome;
    turn->outcome = TURN_UNKNOWN;
    /* A hook has blocked the prompt, or the terminal asks about the plan. */
    if (outcome == TURN_FINISHED && (!turn->has_content || plan_wait(thread)))
        session_rest(session);
    else if (outcome)
        session_end_turn(session,
                         (struct turn_ending){.outcome = outcome,
                                              .message = planlatch_text_of_json(turn->message),
                                              .error = planlatch_text_of_json(turn->error),
                                              .retry_at = turn->limit_lifts_at,
                                              .left_running = buffer_text(&running),
                                              .is_sequel = !turn->has_prompt && !turn->ends_goal});
    else if (!running.length && session->state == SESSION_IDLE)
        session_act(session, NULL);
}
