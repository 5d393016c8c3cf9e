#include "progress.h"

#include "clients/agents/claude-code/messages.h"
#include "clients/agents/claude-code/state.h"
#include "clients/agents/kit/items/json_text.h"
#include "proto/fields.h"
#include "transcript.h"

#define FAILURE_MS 200 /* Claude does not wait for StopFailure's hooks before it is idle */
#define STATUS_MS 1500 /* a prompt's hook may run before the status file says that it is busy */
#define ENTRY_MS 1000  /* the transcript is written in batches */

static bool is_working(const struct claude *claude) {
    return claude->session->state == SESSION_WORKING;
}

static void forget(struct turn_facts *turn) {
    json_decref(turn->said);
    json_decref(turn->command);
    json_decref(turn->request);
    json_decref(turn->ending);
    *turn = (struct turn_facts){0};
}

void progress_deinit(struct progress *progress) {
    forget(&progress->turn);
    json_decref(progress->id);
    json_decref(progress->earlier_id);
    json_decref(progress->background);
}

static void work(const struct claude *claude) {
    session_work(claude->session, NULL);
    session_act(claude->session, ACTIVITY_MODEL);
}

static void begin(struct claude *claude, const json_t *event) {
    struct turn_facts *turn = &claude->progress.turn;
    /* The last one is overtaken before anyone could hear of its end. A command that runs in the
     * background, such as /code-review, has none. */
    bool was_told = !is_working(claude) || turn->is_sequel;
    if (is_working(claude))
        session_rest(claude->session);
    forget(turn);
    turn->began_at = claude->hook_at;
    turn->is_sequel = was_told && turn_is_notification(json_object_get(event, "prompt"));
    work(claude);
}

/* Another hook has blocked the Stop. */
static void go_on(struct claude *claude) {
    struct turn_facts *turn = &claude->progress.turn;
    claude->progress.may_be_blocked = true;
    json_decref(TAKE(turn->ending));
    turn->due = 0;
    work(claude);
}

static struct planlatch_text first_of(const json_t *object, const char *name, const char *other) {
    return fields_peek(object, fields_peek(object, name).length ? name : other);
}

static struct planlatch_text left_by_stop(const struct claude *claude) {
    const struct progress *progress = &claude->progress;
    const json_t *command = progress->turn.command ? progress->turn.command : progress->background;
    if (!claude_has_shell(claude->status))
        return (struct planlatch_text){0};
    return command ? planlatch_text_of_json(command) : planlatch_text_of("a command");
}

static struct turn_ending ending_of(const struct claude *claude) {
    const struct turn_facts *turn = &claude->progress.turn;
    struct turn_ending ending = {TURN_STOPPED, planlatch_text_of_json(turn->said),
                                 .is_sequel = turn->is_sequel};
    if (!turn->ending) {
        ending.left_running = left_by_stop(claude);
    } else if (fields_is(turn->ending, "hook_event_name", "Stop")) {
        const json_t *task = json_array_get(json_object_get(turn->ending, "background_tasks"), 0);
        ending.outcome = TURN_FINISHED;
        ending.message = fields_peek(turn->ending, "last_assistant_message");
        ending.left_running = first_of(task, "command", "description");
    } else {
        ending.outcome = TURN_FAILED;
        ending.error = first_of(turn->ending, "last_assistant_message", "error");
        ending.retry_at = turn->retry_at;
    }
    return ending;
}

static void end_turn(struct claude *claude) {
    struct turn_facts *turn = &claude->progress.turn;
    turn->due = 0;
    if (turn->has_run)
        session_end_turn(claude->session, ending_of(claude));
    else
        session_rest(claude->session);
}

static void end_within(struct claude *claude, int64_t delay_ms) {
    int64_t *due = &claude->progress.turn.due;
    if (!*due || *due > claude_now(claude) + delay_ms)
        *due = claude_now(claude) + delay_ms;
}

/* Only the transcript says when a limit lifts. */
static bool awaits_limit(const struct turn_facts *turn) {
    return fields_is(turn->ending, "error", "rate_limit") && !turn->has_error_entry;
}

static bool is_repeat(const json_t *event, const json_t *ending) {
    return json_equal(json_object_get(event, "hook_event_name"),
                      json_object_get(ending, "hook_event_name")) &&
           planlatch_text_equal(fields_peek(event, "last_assistant_message"),
                                fields_peek(ending, "last_assistant_message"));
}

/* A Stop ends the turn at once where no other hook is known to have a say in it. */
static void take_ending(struct claude *claude, const json_t *event) {
    struct progress *progress = &claude->progress;
    struct turn_facts *turn = &progress->turn;
    if (!is_working(claude) && is_repeat(event, turn->ending))
        return;
    if (!is_working(claude))
        work(claude);
    json_keep(&turn->ending, event);
    turn->ending_at = claude->hook_at;
    turn->due = 0;
    progress->may_be_blocked |= fields_is_true(event, "stop_hook_active");
    bool is_stop = fields_is(event, "hook_event_name", "Stop");
    bool has_status = claude->activity != CLAUDE_UNKNOWN;
    turn->awaits_summary = is_stop && has_status;
    if (awaits_limit(turn))
        end_within(claude, ENTRY_MS);
    else if (!turn->awaits_summary || (progress->is_only_hook && !progress->may_be_blocked))
        end_turn(claude);
}

static void take_call(struct claude *claude, const json_t *event) {
    struct progress *progress = &claude->progress;
    const json_t *input = json_object_get(event, "tool_input");
    const json_t *command = json_object_get(input, "command");
    const char *id = fields_peek(event, "tool_use_id").data;
    if (fields_is(event, "hook_event_name", "PreToolUse")) {
        if (progress->turn.ending && claude->activity != CLAUDE_IDLE)
            go_on(claude);
        json_keep(&progress->turn.command, command);
        session_begin_call(claude->session, id, fields_peek(event, "tool_name").data, input);
    } else if (fields_is(event, "hook_event_name", "PostToolUse") ||
               fields_is(event, "hook_event_name", "PostToolUseFailure") ||
               fields_is(event, "hook_event_name", "PostToolBatch")) {
        if (fields_peek(json_object_get(event, "tool_response"), "backgroundTaskId").data)
            json_keep(&progress->background, command);
        json_decref(TAKE(progress->turn.command));
        session_end_call(claude->session, id);
    }
}

bool progress_is_ending(const json_t *event) {
    return fields_is(event, "hook_event_name", "Stop") ||
           fields_is(event, "hook_event_name", "StopFailure");
}

/* Not every turn has a UserPromptSubmit: one that follows a `!` command has none. */
static bool begins_turn(const struct claude *claude, const json_t *event, bool has_new_id) {
    if (fields_is(event, "hook_event_name", "UserPromptSubmit"))
        return has_new_id || !is_working(claude);
    if (is_working(claude))
        return false;
    const struct turn_facts *turn = &claude->progress.turn;
    if (fields_is(event, "hook_event_name", CLAUDE_MOD_STARTED))
        return has_new_id || !turn->has_run;
    if (fields_is(event, "hook_event_name", "PreToolUse"))
        return has_new_id || (!turn->ending && claude->activity == CLAUDE_BUSY);
    return has_new_id && progress_is_ending(event);
}

static void take_own_hook(struct claude *claude, const json_t *event) {
    struct progress *progress = &claude->progress;
    json_t *id = json_object_get(event, "prompt_id");
    bool has_new_id = id && !json_equal(id, progress->id);
    if (has_new_id && json_equal(id, progress->earlier_id))
        return;
    if (begins_turn(claude, event, has_new_id))
        begin(claude, event);
    if (has_new_id && is_working(claude)) {
        json_keep(&progress->earlier_id, progress->id);
        json_keep(&progress->id, id);
    }
    progress->turn.has_run |= !fields_is(event, "hook_event_name", "UserPromptSubmit");
    if (progress_is_ending(event))
        take_ending(claude, event);
    else if (fields_is(event, "hook_event_name", CLAUDE_MOD_ABORTED))
        progress->turn.was_aborted = true;
    else
        take_call(claude, event);
}

void progress_take_hook(struct claude *claude, const json_t *event) {
    if (fields_is(event, "hook_event_name", "SessionEnd"))
        return;
    bool is_ready = fields_is(event, "hook_event_name", CLAUDE_MOD_READY);
    /* A process that follows one that died may start with any event. */
    if (!claude->session->state && (is_ready || claude->activity == CLAUDE_IDLE))
        session_rest(claude->session);
    else if (!claude->session->state && !fields_is(event, "hook_event_name", "UserPromptSubmit"))
        begin(claude, event);
    if (!is_ready && !json_object_get(event, "agent_id"))
        take_own_hook(claude, event);
}

bool progress_needs_transcript(const struct claude *claude) {
    return claude->session && (is_working(claude) || claude->progress.turn.awaits_summary);
}

static void take_summary(struct claude *claude, const json_t *summary) {
    struct progress *progress = &claude->progress;
    bool goes_on = (progress->has_block || transcript_summary_adds_context(summary)) &&
                   !fields_is_true(summary, "preventedContinuation");
    progress->has_block = false;
    progress->is_only_hook = json_number_value(json_object_get(summary, "hookCount")) == 1;
    if (!progress->turn.awaits_summary ||
        fields_peek_time(summary, "timestamp") < progress->turn.ending_at)
        return;
    progress->turn.awaits_summary = false;
    if (progress->turn.ending && goes_on)
        go_on(claude);
    else if (progress->turn.ending)
        end_turn(claude);
}

/* A retry has no hook, and no entry but that of the same request once more. */
static void take_request(struct claude *claude, const json_t *digest) {
    struct turn_facts *turn = &claude->progress.turn;
    turn->attempt = json_equal(digest, turn->request) ? turn->attempt + 1 : 1;
    json_keep(&turn->request, digest);
    if (turn->attempt > 1)
        session_retry(claude->session, (struct turn_retry){.attempt = turn->attempt});
}

static void take_message(struct claude *claude, const json_t *entry) {
    struct turn_facts *turn = &claude->progress.turn;
    if (turn->attempt > 1)
        session_end_call(claude->session, "");
    turn->attempt = 0;
    if (fields_is_true(entry, "isApiErrorMessage")) {
        bool was_awaited = awaits_limit(turn);
        turn->has_error_entry = true;
        turn->retry_at = json_text_limit_lifts_at(json_object_get(entry, "quotaLimits"));
        if (was_awaited)
            end_turn(claude);
    } else if (transcript_words(entry)) {
        json_keep(&turn->said, transcript_words(entry));
    }
}

void progress_take_entry(struct claude *claude, const json_t *entry) {
    claude->progress.has_block |= transcript_blocks_stop(entry);
    if (fields_is(entry, "subtype", "stop_hook_summary"))
        take_summary(claude, entry);
    /* The last turn's entries may still be arriving. */
    if (!is_working(claude) ||
        fields_peek_time(entry, "timestamp") < claude->progress.turn.began_at)
        return;
    if (fields_is(entry, "type", "api-request"))
        take_request(claude, json_object_get(entry, "requestDigest"));
    else if (fields_is(entry, "type", "assistant"))
        take_message(claude, entry);
}

static bool has_gone_idle(const struct claude *claude) {
    return claude->activity == CLAUDE_IDLE &&
           claude_activity_since(claude->status) >= claude->progress.turn.began_at;
}

void progress_look(struct claude *claude) {
    struct progress *progress = &claude->progress;
    struct turn_facts *turn = &progress->turn;
    bool has_shell = claude_has_shell(claude->status);
    if (!is_working(claude)) {
        if (claude->activity == CLAUDE_IDLE && progress->had_shell && !has_shell)
            session_act(claude->session, NULL);
        progress->had_shell = has_shell;
        return;
    }
    progress->had_shell = has_shell;
    if (!awaits_limit(turn)) {
        if (has_gone_idle(claude))
            end_within(claude, turn->ending ? 0 : FAILURE_MS);
        /* With a subagent in the background, the status stays busy after an abort. */
        else if (claude->activity == CLAUDE_IDLE || turn->was_aborted)
            end_within(claude, STATUS_MS);
        else
            turn->due = 0;
    }
    if (turn->due && claude_now(claude) >= turn->due)
        end_turn(claude);
    claude_wake_at(claude, turn->due);
}

void progress_end(struct claude *claude, bool has_died) {
    const struct turn_facts *turn = &claude->progress.turn;
    if (is_working(claude) && (turn->ending || has_gone_idle(claude)))
        end_turn(claude);
    if (has_died)
        session_lose_agent(claude->session, planlatch_text_of_json(turn->said));
}
