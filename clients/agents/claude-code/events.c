#include "events.h"

#include "clients/agents/claude-code/calls/calls.h"
#include "clients/agents/claude-code/plans/plans.h"
#include "clients/agents/claude-code/turns/transcript.h"
#include "clients/agents/kit/daemon/origin.h"
#include "clients/base/system/file.h"
#include "decision.h"
#include "messages.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* The key of a dialog that has no item. */
#define DIALOG json_true()

#define LAST_OUTCOME_MS 2000 /* a blocked prompt's entry may be written after SessionEnd */

/* Two terminals may resume one session. */
static void add_instance(json_t *origin) {
    if (claude_has_terminal())
        fields_put_new(origin, "instance", json_sprintf("%d", claude_process()));
}

static bool needs_transcript(const struct claude *claude) {
    return claude->turn.open_count || plans_need_transcript(claude) ||
           progress_needs_transcript(claude);
}

static void read_transcript(struct claude *claude) {
    for (json_t *entry; (entry = line_tail_next(&claude->transcript, "{")); json_decref(entry)) {
        json_auto_t *report = turn_take_entry(&claude->turn, entry, claude_now(claude));
        if (report) {
            add_instance(report);
            reports_prompt_outcome(claude->process->socket, report);
        }
        const json_t *call_id;
        if (transcript_is_rejection(entry, &call_id))
            plans_take_rejection(claude, call_id);
        if (claude->session)
            progress_take_entry(claude, entry);
    }
    if (!needs_transcript(claude)) {
        line_tail_deinit(&claude->transcript);
        claude->transcript = line_tail_at_end(NULL);
    }
}

static void read_status(struct claude *claude) {
    json_t *status = claude->status_path ? file_read_json(claude->status_path) : NULL;
    /* A file that is there and does not parse is being written. */
    if (status || !claude->status_path || access(claude->status_path, F_OK) < 0) {
        json_decref(claude->status);
        claude->status = status;
    }
    claude->activity =
        claude_activity(claude->status, fields_peek(claude->session->origin, "sessionId"));
}

static bool has_item(const struct session *session) {
    const struct wait *wait = LIST_FIRST(&session->waits);
    while (wait && (!wait->asking || wait->answer.is_given))
        wait = LIST_NEXT(wait, link);
    return wait != NULL;
}

static void copy_origin(const struct claude *claude) {
    fields_put_new(claude->session->origin, "prompt", json_incref(claude->turn.prompt));
    fields_put_new(claude->session->origin, "cwd", json_incref(claude->turn.cwd));
}

static void show_dialog(const struct claude *claude) {
    const char *subject = fields_peek(claude->status, "waitingFor").data;
    AUTO_FREE char *title = alloc_format("Claude Code waits in its terminal%s%s",
                                         subject ? ": " : "", subject ? subject : "");
    session_wait_alone(claude->session, DIALOG, title);
}

/* It is listed once something can tell what it does, if Claude has named itself. `planlatch run`
 * reports its own Claude. */
static bool is_listed(const struct claude *claude, const json_t *event) {
    return claude_process() && !getenv(CLAUDE_HOSTED_VARIABLE) &&
           (claude->session->state || claude->turn.id || claude->activity != CLAUDE_UNKNOWN ||
            fields_is(event, "hook_event_name", CLAUDE_MOD_READY));
}

/* Whoever opens a menu such as /model is at the terminal. It matters only if it holds a reply up.
 */
static bool has_dialog(const struct claude *claude) {
    const struct session *session = claude->session;
    bool is_menu = session->state == SESSION_IDLE && !session_reply_text(session) &&
                   fields_is(claude->status, "waitingFor", "dialog open");
    return claude->activity == CLAUDE_WAITING && !has_item(session) && !is_menu;
}

static void report(struct claude *claude) {
    bool waits = turn_take_status(&claude->turn, has_dialog(claude), claude_now(claude));
    copy_origin(claude);
    if (!claude->session->state)
        return;
    if (waits)
        show_dialog(claude);
    else
        wait_moved_on_new(session_find(claude->session, DIALOG), NULL);
    progress_look(claude);
    session_report(claude->session);
}

static bool look(void *context) {
    struct claude *claude = context;
    read_transcript(claude);
    wakeups_on_change(claude->process->wakeups, claude->transcript.path);
    if (!claude->session) {
        claude_wake_at(claude, claude->leaves_at);
        return claude->turn.open_count && claude_now(claude) < claude->leaves_at;
    }
    wakeups_on_change(claude->process->wakeups, claude->status_path);
    read_status(claude);
    plans_look(claude);
    calls_look(claude);
    report(claude);
    claude_wake_at(claude, turn_due(&claude->turn, claude_now(claude)));
    return true;
}

static void open_session(struct claude *claude, const json_t *event) {
    claude->session =
        session_new(claude->process->loop, claude->process->socket, CLAUDE_AGENT,
                    json_object_get(event, "session_id"), json_object_get(event, "cwd"), claude);
    add_instance(claude->session->origin);
    claude->session->turn.is_persons = claude_is_in_background();
    mod_offer_nothing(claude);
}

static void end_session(struct claude *claude, bool has_died) {
    if (!claude->session)
        return;
    progress_end(claude, has_died);
    mod_end(claude);
    plans_end(claude);
    calls_end(claude);
    session_free(TAKE(claude->session));
    claude->leaves_at = claude_now(claude) + LAST_OUTCOME_MS;
}

static void take_hook(struct claude *claude, struct hook_caller *hook, const json_t *event) {
    /* Both from before the hook's reply, and so before Claude can write what follows from it. */
    if (!claude->transcript.path)
        claude->transcript = line_tail_at_end(fields_peek(event, "transcript_path").data);
    claude->hook_at = planlatch_time_now();
    /* These print nothing, so Claude need not wait while the turn is put into the inbox. */
    if (progress_is_ending(event))
        hook_caller_reply_new(TAKE(hook), NULL);
    turn_take_hook(&claude->turn, event, claude->hook_at);
    copy_origin(claude);
    if (is_listed(claude, event))
        progress_take_hook(claude, event);
    json_t *reminder = mod_take_hook(claude, event);
    if (reminder)
        hook_caller_reply_new(TAKE(hook), reminder);
    if (fields_is(event, "hook_event_name", "PostToolBatch") ||
        fields_is(event, "hook_event_name", "UserPromptSubmit"))
        claude->began_mid_turn = false;
    calls_take_hook(claude, event);
    if (fields_is(event, "hook_event_name", "Elicitation") ||
        (fields_is(event, "hook_event_name", "PermissionRequest") &&
         !fields_is(event, "tool_name", CLAUDE_PLAN_TOOL)))
        calls_ask(claude, hook, event);
    else
        plans_take_hook(claude, hook, event);
    if (fields_is(event, "hook_event_name", "SessionEnd"))
        end_session(claude, false);
}

static void take(void *context, struct hook_caller *hook, const json_t *event) {
    struct claude *claude = context;
    if (!claude->session && (fields_is(event, "hook_event_name", "UserPromptSubmit") ||
                             fields_is(event, "hook_event_name", CLAUDE_MOD_READY)))
        open_session(claude, event); /* it was resumed at once */
    if (fields_is(event, "hook_event_name", CLAUDE_ASK_PROMPTS))
        hook_caller_reply_new(hook,
                              json_pack("{so sO*}", "prompts", turn_open_prompts(&claude->turn),
                                        "prompt", turn_last_prompt(&claude->turn)));
    else if (!claude->session)
        hook_caller_reply_new(hook, claude_after_unchecked(event));
    else if (plans_is_query_of_run(event))
        hook_caller_reply_new(hook, plans_answer_query(claude, event));
    else if (!mod_take_own_event(claude, hook, event))
        take_hook(claude, hook, event);
}

static void lose(void *context, const struct hook_caller *hook) {
    mod_lose_hook(context, hook);
    plans_lose_hook(context, hook);
    calls_lose_hook(context, hook);
}

static void *start(const struct session_process *process, const json_t *event) {
    struct claude *claude = alloc_zeroed(1, sizeof *claude);
    *claude = (struct claude){
        .process = process, .status_path = claude_status_path(), .began_mid_turn = true};
    if (claude_process())
        origin_set_agent(claude_process(), CLAUDE_VARIABLE);
    open_session(claude, event);
    return claude;
}

static void stop(void *context) {
    struct claude *claude = context;
    read_transcript(claude); /* a headless run exits as soon as it has recorded a blocked prompt */
    end_session(claude, true);
    progress_deinit(&claude->progress);
    turn_deinit(&claude->turn);
    line_tail_deinit(&claude->transcript);
    json_decref(claude->status);
    free(claude->status_path);
    free(claude);
}

const struct session_machine claude_machine = {start, take, lose, look, stop, NULL};
