#include "plans.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/claude-code/messages.h"
#include "clients/agents/claude-code/turns/transcript.h"
#include "plan_step.h"
#include "proposal.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"

#include <string.h>

#define SUSPENDED_EVERY_MS 5000

#define STILL_WAITS                                                                                \
    "Claude Code still waits in its own dialog, as it does where a permission rule says to ask "   \
    "about ExitPlanMode; answer it there"

/* A subagent shares its parent's session, but has plans of its own. */
struct agent_plan {
    LIST_ENTRY(agent_plan) link;
    const struct claude *claude;
    json_t *subagent; /* NULL for the session's own */
    struct plan plan;
    struct hook_caller *hook; /* the PermissionRequest's, until it has its reply */
    struct wait *item, *reminder;
    json_t *hosted_id; /* of an item that `planlatch run` has asked, and left to be confirmed */
};

static struct agent_plan *find(const struct claude *claude, const json_t *event) {
    struct agent_plan *own = LIST_FIRST(&claude->plans);
    while (own && !planlatch_text_equal(planlatch_text_of_json(own->subagent),
                                        fields_peek(event, "agent_id")))
        own = LIST_NEXT(own, link);
    return own;
}

static void end_item(struct agent_plan *own, struct plan_order order) {
    json_auto_t *hosted_id = TAKE(own->hosted_id);
    if (hosted_id && order.ending != PLAN_ITEM_UNCONFIRMED)
        reports_confirm(own->claude->process->socket, json_string_value(hosted_id), order.failure);
    wait_moved_on_new(own->reminder, json_incref(order.elsewhere));
    if (order.ending == PLAN_ITEM_APPLIED)
        wait_applied(own->item);
    else if (order.ending == PLAN_ITEM_UNCONFIRMED)
        wait_unconfirmed(own->item);
    else if (order.ending == PLAN_ITEM_WITHDRAWN)
        wait_moved_on_new(own->item, json_incref(order.elsewhere));
    else if (own->item)
        wait_fail(own->item, order.failure);
}

/* It carries out the order's ending. */
static struct plan_order feed(struct agent_plan *own, struct plan_event event) {
    event.now = claude_now(own->claude);
    struct plan_order order = plan_step(&own->plan, event);
    if (order.ending)
        end_item(own, order);
    json_decref(TAKE(order.elsewhere));
    return order;
}

static void apply(struct wait *wait) {
    struct agent_plan *own = wait->context;
    claude_look_again(own->claude);
    /* A reminder is not asked again: a script that answers every plan would never stop. */
    if (wait == own->reminder) {
        wait_fail(wait, STILL_WAITS);
        return;
    }
    if (!feed(own, (struct plan_event){PLAN_ANSWER, .json = wait->answer.result,
                                       .text = wait->answer.approved})
             .goes_ahead)
        return;
    json_t *decision =
        claude_decision(&wait->answer.plan, fields_is_true(wait->answer.result, "keepMode"), true);
    if (!hook_caller_reply_new(TAKE(own->hook), claude_hook_decision_new(decision)))
        wait_fail(wait, REASON_TOO_LATE);
}

static void give_up(struct wait *wait, const char *failure) {
    struct agent_plan *own = wait->context;
    if (own->hook) {
        plan_step(&own->plan, (struct plan_event){.kind = PLAN_GIVEN_UP});
        hook_caller_reply_new(TAKE(own->hook), json_pack("{ss*}", CLAUDE_FAILURE, failure));
    }
}

static void release(struct wait *wait) {
    struct agent_plan *own = wait->context;
    *(wait == own->reminder ? &own->reminder : &own->item) = NULL;
    hook_caller_reply_new(TAKE(own->hook), NULL);
    claude_look_again(own->claude);
}

static struct wait *ask_new(struct agent_plan *own, const json_t *event, json_t *params,
                            enum wait_hold hold) {
    static const struct wait_adapter adapter = {
        .apply = apply, .release = release, .give_up = give_up, .read_text = proposal_read_text};
    proposal_add_origin(params, event);
    return session_wait(
        own->claude->session,
        (struct wait_setup){
            .request = event, .params = params, .adapter = &adapter, .hold = hold, .context = own});
}

/* Claude ignores a hook's approval where a permission rule says to ask about plans, and tells no
 * hook: its dialog just stays. */
static void remind(struct agent_plan *own) {
    json_auto_t *event = json_incref(own->item->request);
    wait_fail(own->item, STILL_WAITS);
    struct planlatch_request request = proposal_request(event);
    request.summary = planlatch_text_of("Still waiting in Claude Code's terminal: answer it there");
    request.actions[1] = PLANLATCH_ACTION_NONE;
    memset(request.action_notes, 0, sizeof request.action_notes);
    request.action_notes[request.actions[0]] = planlatch_text_of(
        "An answer here only dismisses this reminder. Claude takes none but from its own dialog.");
    request.can_edit = false;
    own->reminder = ask_new(own, event, planlatch_request_encode(&request), HOLD_NOTHING);
}

/* Only hooks see the mode. A guess that is wrong grants nothing: Claude restores the mode itself.
 */
static void offer_prior_mode(const struct agent_plan *own, json_t *params) {
    const char *seen = json_string_value(own->claude->turn.mode);
    AUTO_FREE char *at_start = seen ? NULL : claude_starting_mode();
    if (!own->subagent)
        claude_offer_mode(params, seen ? seen : at_start);
}

/* An earlier process may have stopped the turn or rejected the plan, and died. */
static bool may_be_held(const struct claude *claude, const json_t *event) {
    return claude->began_mid_turn && fields_is(event, "hook_event_name", "PreToolUse") &&
           transcript_call_follows_plan(event);
}

void plans_take_hook(struct claude *claude, struct hook_caller *hook, const json_t *event) {
    struct agent_plan *own = find(claude, event);
    if (!own && !fields_is(event, "tool_name", CLAUDE_PLAN_TOOL)) {
        hook_caller_reply_new(hook, may_be_held(claude, event) ? claude_hold_tool() : NULL);
        return;
    }
    if (!own) {
        own = alloc_zeroed(1, sizeof *own);
        own->claude = claude;
        own->subagent = planlatch_text_encode(fields_peek(event, "agent_id"));
        LIST_INSERT_HEAD(&claude->plans, own, link);
    }
    struct plan_order order = feed(own, (struct plan_event){PLAN_HOOK, .json = event});
    if (!order.goes_ahead) {
        hook_caller_reply_new(hook, order.reply);
        return;
    }
    struct planlatch_request request = proposal_request(event);
    json_t *params = planlatch_request_encode(&request);
    offer_prior_mode(own, params);
    /* The dialog has been seen to be up beside the hook for a session's own plan alone. */
    own->item = ask_new(own, event, params, own->subagent ? HOLD_AGENT : HOLD_NOTHING);
    own->hook = hook;
}

bool plans_is_query_of_run(const json_t *event) {
    return fields_is(event, "hook_event_name", CLAUDE_ASK_CLAIM) ||
           fields_is(event, "hook_event_name", CLAUDE_ASK_ANSWER) ||
           fields_is(event, "hook_event_name", CLAUDE_ASK_APPLIED);
}

json_t *plans_answer_query(struct claude *claude, const json_t *event) {
    struct agent_plan *own = find(claude, event);
    if (!own || own->item || !json_equal(own->plan.call_id, json_object_get(event, "tool_use_id")))
        return NULL;
    if (fields_is(event, "hook_event_name", CLAUDE_ASK_APPLIED))
        return json_pack("{sb}", "yes", own->plan.stage == PLAN_APPLIED);
    if (fields_is(event, "hook_event_name", CLAUDE_ASK_CLAIM)) {
        json_t *params = json_pack("{sO*}", "prompt", claude->turn.prompt);
        offer_prior_mode(own, params);
        return json_pack("{sb so}", "yes",
                         feed(own, (struct plan_event){PLAN_CLAIM, .json = event}).goes_ahead,
                         "params", params);
    }
    const json_t *result = json_object_get(event, "result");
    bool goes_ahead = feed(own, (struct plan_event){PLAN_ANSWER, .json = result,
                                                    .text = fields_peek(event, "approved")})
                          .goes_ahead;
    if (goes_ahead && own->plan.response.approved)
        own->hosted_id = planlatch_text_encode(fields_peek(result, "requestId"));
    return json_pack("{sb}", "yes", goes_ahead);
}

bool plans_need_transcript(const struct claude *claude) {
    const struct agent_plan *own = LIST_FIRST(&claude->plans);
    while (own && !plan_needs_transcript(&own->plan))
        own = LIST_NEXT(own, link);
    return own != NULL;
}

void plans_take_rejection(const struct claude *claude, const json_t *call_id) {
    struct agent_plan *own;
    LIST_FOREACH (own, &claude->plans, link)
        feed(own, (struct plan_event){PLAN_REJECTION, .json = call_id});
}

void plans_lose_hook(const struct claude *claude, const struct hook_caller *hook) {
    struct agent_plan *own = LIST_FIRST(&claude->plans);
    while (own && own->hook != hook)
        own = LIST_NEXT(own, link);
    if (!own)
        return;
    own->hook = NULL;
    feed(own, (struct plan_event){.kind = PLAN_HOOK_LOST});
}

void plans_look(const struct claude *claude) {
    struct agent_plan *own;
    LIST_FOREACH (own, &claude->plans, link) {
        /* A Claude that is suspended has not ignored its approval yet. */
        if (own->plan.due && own->plan.stage == PLAN_ANSWERED &&
            process_is_suspended(claude->process->agent))
            own->plan.due = claude_now(claude) + SUSPENDED_EVERY_MS;
        /* With no process to watch, a reminder could outlive Claude. */
        if (feed(own, (struct plan_event){.kind = PLAN_TIME}).reminds && own->item &&
            claude_process())
            remind(own);
        claude_wake_at(claude, own->plan.due);
    }
}

void plans_end(struct claude *claude) {
    for (struct agent_plan *own = LIST_FIRST(&claude->plans), *next; own; own = next) {
        next = LIST_NEXT(own, link);
        feed(own, (struct plan_event){.kind = PLAN_SESSION_GONE});
        plan_deinit(&own->plan);
        json_decref(own->subagent);
        free(own);
    }
    LIST_INIT(&claude->plans);
}
