/* The PermissionRequest hook, for a plan. It races Claude's own dialog, and Claude does not always
 * tell it when it has lost: after an answer there, the hooks that follow ring the ledger's bell
 * instead. */
#include "calls.h"
#include "clients/agents/kit/hook.h"
#include "clients/base/loop.h"
#include "decision.h"
#include "dialog_watch.h"
#include "events.h"
#include "proto/fields.h"
#include "proto/support/deadline.h"

/* Claude kills a hook 1.5 s after SIGTERM. SessionEnd is given the first of these times to come,
 * and the transcript the second. */
#define SESSION_END_MS 600
#define LAST_WORD_MS 1200
#define LOOK_EVERY_MS 100

#define CANNOT_STOP                                                                                \
    "other calls came with the plan, and the installed hooks could hold them back only by "        \
    "ending the turn in plan mode; run 'planlatch setup'"

struct waiting {
    struct proposal proposal;
    struct line_tail transcript;
    struct calls calls; /* only to show that this wait is in the inbox */
    uv_loop_t loop;
    struct hook_lifeline lifeline;
    int bell;
    struct fd_watch *bell_watch;
    uv_timer_t last_looks; /* runs from SIGTERM on */
    int64_t last_word_at;

    json_t *decision;
    bool is_allowed;
    struct planlatch_error *error;
};

static void stop_listening(struct waiting *waiting) {
    fd_watch_free(TAKE(waiting->bell_watch));
    cleanup_descriptor(&waiting->bell);
    waiting->bell = -1;
}

static void withdraw(struct waiting *waiting) {
    struct proposal *proposal = &waiting->proposal;
    json_auto_t *answer = ledger_dialog_answer(&proposal->ledger, proposal->id);
    review_driver_feed(proposal->driver,
                       (struct review_event){.kind = REVIEW_MOVED_ON, .elsewhere = answer});
}

/* It listens afresh before it looks, so that no ring falls between the two. */
static void on_bell(void *context) {
    struct waiting *waiting = context;
    stop_listening(waiting);
    waiting->bell = ledger_listen(&waiting->proposal.ledger);
    if (waiting->bell < 0 || !proposal_is_current(&waiting->proposal)) {
        withdraw(waiting);
        return;
    }
    waiting->bell_watch = fd_watch_new(&waiting->loop, waiting->bell, on_bell, waiting);
    fd_watch_set(waiting->bell_watch, POLLHUP);
}

/* SIGTERM means Esc, "clear context", a closed terminal or a timeout. The middle two are followed
 * by SessionEnd, which rings. Esc is followed by nothing, and shows only in the transcript. */
static void on_last_look(uv_timer_t *timer) {
    static const struct planlatch_response rejection = {0};
    struct waiting *waiting = timer->data;
    bool is_rejected = transcript_has_rejection(&waiting->transcript);
    if (!is_rejected && deadline_left(waiting->last_word_at) > 0)
        return;
    proposal_dismiss(&waiting->proposal, is_rejected ? &rejection : NULL);
    withdraw(waiting);
}

static bool is_dismissed(const struct waiting *waiting) {
    return uv_is_active((const uv_handle_t *)&waiting->last_looks);
}

static void on_dismissal(void *context, enum hook_dismissal dismissal) {
    struct waiting *waiting = context;
    if (is_dismissed(waiting))
        return;
    if (dismissal == HOOK_ORPHANED) {
        /* Claude was killed, so no SessionEnd will tidy up. */
        if (proposal_is_current(&waiting->proposal))
            ledger_remove(&waiting->proposal.ledger);
        withdraw(waiting);
        return;
    }
    bool has_transcript = waiting->transcript.offset > 0;
    waiting->last_word_at = deadline_in(has_transcript ? LAST_WORD_MS : 0);
    uv_timer_start(&waiting->last_looks, on_last_look, has_transcript ? SESSION_END_MS : 0,
                   LOOK_EVERY_MS);
}

static void read_text(void *context, const struct planlatch_result *result) {
    struct waiting *waiting = context;
    proposal_read_text(&waiting->proposal, result);
}

static void asked_again(void *context, struct planlatch_text text) {
    struct waiting *waiting = context;
    proposal_asked_again(&waiting->proposal, text);
}

/* Only PreToolUse can keep the calls that came with a plan from running once it is allowed. */
static bool cannot_stop(struct proposal *proposal, const struct planlatch_response *response) {
    const struct ledger_entry *entry = &proposal->ledger.entry;
    return claude_stops_turn(response) && proposal_is_current(proposal) &&
           !entry->sees_every_tool && entry->tool_use_id.length &&
           transcript_may_have_calls_after(proposal->event, entry->tool_use_id.data);
}

static void apply(void *context, const struct planlatch_result *result,
                  struct planlatch_text approved) {
    struct waiting *waiting = context;
    struct proposal *proposal = &waiting->proposal;
    if (is_dismissed(waiting)) {
        proposal_dismiss(proposal, NULL);
        withdraw(waiting);
        return;
    }
    const char *failure;
    if (cannot_stop(proposal, &result->response)) {
        failure = CANNOT_STOP;
        waiting->decision = claude_refusal(failure, true);
        proposal_dismiss(proposal, NULL);
    } else {
        failure = proposal_record(proposal, result, approved);
        waiting->decision = failure ? NULL : proposal_decision(proposal, result);
        waiting->is_allowed = !failure && result->response.approved;
    }
    review_driver_feed(proposal->driver,
                       (struct review_event){.kind = failure ? REVIEW_FAILED : REVIEW_HANDED_OVER,
                                             .reason = failure});
}

static void finish(void *context, const char *failure) {
    struct waiting *waiting = context;
    if (failure)
        planlatch_fail(waiting->error, PLANLATCH_ERROR_CONFLICT, "%s", failure);
    review_driver_free(TAKE(waiting->proposal.driver));
    stop_listening(waiting);
    hook_lifeline_stop(&waiting->lifeline);
    uv_close((uv_handle_t *)&waiting->last_looks, NULL);
}

/* The dialog has been seen to be up beside the hook for a session's own plan, not a subagent's. */
static struct asking_limits limits_for(const json_t *event, size_t plan_bytes) {
    if (fields_peek(event, "agent_id").data)
        return asking_limits_holding_agent(plan_bytes);
    return asking_limits_beside_dialog();
}

static void await_decision(struct waiting *waiting) {
    static const struct review_adapter adapter = {
        .read_text = read_text, .apply = apply, .asked_again = asked_again, .finish = finish};
    struct proposal *proposal = &waiting->proposal;
    waiting->lifeline = (struct hook_lifeline){.listener = on_dismissal, .context = waiting};
    hook_lifeline_start(&waiting->lifeline, &waiting->loop);
    uv_timer_init(&waiting->loop, &waiting->last_looks);
    waiting->last_looks.data = waiting;

    struct planlatch_request request = proposal_request(proposal);
    struct review_setup setup = {.loop = &waiting->loop,
                                 .limits = limits_for(proposal->event, request.plan_content.length),
                                 .adapter = &adapter,
                                 .context = waiting};
    proposal_ask(proposal, setup, &request);
    on_bell(waiting);
    uv_run(&waiting->loop, UV_RUN_DEFAULT);
    loop_close(&waiting->loop);
}

static void waiting_deinit(struct waiting *waiting) {
    proposal_deinit(&waiting->proposal);
    line_tail_deinit(&waiting->transcript);
    calls_deinit(&waiting->calls);
}

bool claude_wait_for_plan(struct hook_call *call, struct planlatch_error *error) {
    CLEANUP(waiting_deinit)
    struct waiting waiting = {
        .transcript = transcript_from_end(call->event), .bell = -1, .error = error};
    struct proposal *proposal = &waiting.proposal;
    if (!proposal_init(proposal, call->socket, call->event, error) ||
        !ledger_open(&proposal->ledger, call->event, true, error) ||
        !proposal_claim(proposal, (struct planlatch_text){0}, error) ||
        !loop_open(&waiting.loop, error))
        return false;
    calls_join(&waiting.calls, call->event);
    await_decision(&waiting);
    if (!waiting.decision)
        return false;
    call->output = claude_hook_decision_new(waiting.decision);
    return !waiting.is_allowed || dialog_watch_leave(proposal, &waiting.transcript, error);
}
