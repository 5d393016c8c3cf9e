#include "plan_step.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/kit/daemon/reports.h"
#include "clients/agents/kit/session/review.h"
#include "proto/fields.h"

/* Claude ends the hook on Esc, on "clear context", with its terminal and at the timeout. The middle
 * two are followed by SessionEnd, which is given the first of these times. Esc shows only in the
 * transcript, which is given the second. */
#define SESSION_END_MS 600
#define TRANSCRIPT_MS 600

#define EFFECT_MS 5000 /* Claude takes well under a second to act on an approval */

void plan_deinit(struct plan *plan) {
    json_decref(plan->call_id);
    json_decref(plan->turn);
    json_decref(plan->text);
    json_decref(plan->result);
    json_decref(plan->approved);
    *plan = (struct plan){0};
}

static bool is_open(const struct plan *plan) {
    return plan->stage == PLAN_PROPOSED || plan->stage == PLAN_ASKED ||
           plan->stage == PLAN_ANSWERED;
}

/* Where either side has no id, there is nothing to tell two calls apart by. */
static bool may_be_call(const struct plan *plan, const json_t *call_id) {
    return plan->stage && (!plan->call_id || !call_id || json_equal(plan->call_id, call_id));
}

static bool has_approval(const struct plan *plan) {
    return plan->stage == PLAN_ANSWERED && plan->response.approved;
}

static bool has_rejection(const struct plan *plan) {
    return plan->stage == PLAN_ANSWERED && !plan->response.approved;
}

bool plan_needs_transcript(const struct plan *plan) {
    return plan->stage == PLAN_ASKED || has_approval(plan);
}

/* Claude has moved on, and nothing shows that an answer from the inbox was the cause. */
static struct plan_order end(struct plan *plan, const struct planlatch_response *in_dialog) {
    if (!is_open(plan))
        return (struct plan_order){0};
    struct plan_order order = {.ending = PLAN_ITEM_WITHDRAWN,
                               .failure = REASON_TOO_LATE,
                               .elsewhere =
                                   in_dialog ? planlatch_response_encode(in_dialog) : NULL};
    /* An approval that held would have been followed by PostToolUse. A rejection that ends the turn
     * is followed by no hook, so without another answer its record is left as it is. */
    if (plan->stage == PLAN_ANSWERED)
        order.ending =
            has_approval(plan) || in_dialog ? PLAN_ITEM_NOT_APPLIED : PLAN_ITEM_UNCONFIRMED;
    plan->stage = PLAN_ENDED;
    plan->due = 0;
    return order;
}

static struct plan_order end_as_applied(struct plan *plan, const struct planlatch_response *seen) {
    struct plan_order order = end(plan, seen);
    plan->stage = PLAN_APPLIED;
    order.ending = PLAN_ITEM_APPLIED;
    order.failure = NULL;
    return order;
}

static json_t *text_in(const json_t *hook) {
    return json_object_get(json_object_get(hook, "tool_input"), "plan");
}

static struct plan_order begin(struct plan *plan, enum plan_stage stage, const json_t *hook) {
    struct plan_order order = end(plan, NULL);
    plan_deinit(plan);
    *plan = (struct plan){.stage = stage,
                          .call_id = json_incref(json_object_get(hook, "tool_use_id")),
                          .turn = json_incref(json_object_get(hook, "prompt_id")),
                          .text = json_incref(text_in(hook))};
    return order;
}

/* Claude runs the rest of a message's calls even after a stop or a rejection. A stop ends the turn,
 * so the same prompt_id marks them; a rejection lasts until its batch has ended. One with no
 * feedback interrupts the batch by itself. */
static struct plan_order start_tool(struct plan *plan, const json_t *hook) {
    bool is_plan = fields_is(hook, "tool_name", CLAUDE_PLAN_TOOL);
    bool is_held = plan->stopped_turn || (!is_plan && has_rejection(plan) &&
                                          !planlatch_text_is_blank(plan->response.feedback));
    if (is_held && json_equal(plan->turn, json_object_get(hook, "prompt_id")))
        return (struct plan_order){.reply = claude_hold_tool()};
    if (!is_plan ||
        (is_open(plan) && json_equal(plan->call_id, json_object_get(hook, "tool_use_id"))))
        return (struct plan_order){0};
    return begin(plan, PLAN_PROPOSED, hook);
}

/* PermissionRequest has no tool_use_id, so the text ties it to what PreToolUse saw. */
static struct plan_order claim(struct plan *plan, const json_t *hook) {
    struct planlatch_text text = planlatch_text_of_json(text_in(hook));
    if (planlatch_text_is_blank(text))
        return (struct plan_order){0};
    bool is_same = review_same_text(planlatch_text_of_json(plan->text), text);
    if (is_same && plan->stage == PLAN_PROPOSED) {
        plan->stage = PLAN_ASKED;
        return (struct plan_order){.goes_ahead = true};
    }
    bool is_repeat = is_same && (plan->call_id || (plan->stage == PLAN_ASKED && !plan->lost_hook));
    bool is_overtaken = plan->call_id && is_open(plan) && !has_rejection(plan);
    bool is_stopped =
        plan->stopped_turn && json_equal(plan->turn, json_object_get(hook, "prompt_id"));
    if (is_repeat || is_overtaken || is_stopped)
        return (struct plan_order){0};
    struct plan_order order = begin(plan, PLAN_ASKED, hook);
    order.goes_ahead = true;
    return order;
}

static struct plan_order answer(struct plan *plan, struct plan_event event) {
    struct planlatch_response response;
    if (plan->stage != PLAN_ASKED)
        return (struct plan_order){0};
    if (plan->lost_hook ||
        !planlatch_response_decode(&response, json_object_get(event.json, "response"), NULL))
        return end(plan, NULL);
    plan->stage = PLAN_ANSWERED;
    plan->result = json_incref((json_t *)event.json);
    plan->response = response;
    plan->approved = planlatch_text_encode(event.text);
    plan->due = response.approved ? event.now + EFFECT_MS : 0;
    return (struct plan_order){.goes_ahead = true};
}

static struct planlatch_response approval_in_mode(struct planlatch_text mode) {
    struct planlatch_response approval = {.approved = true,
                                          .selected_action = PLANLATCH_ACTION_INTERACTIVE};
    if (planlatch_text_is(mode, "auto") || planlatch_text_is(mode, "bypassPermissions"))
        approval.selected_action = PLANLATCH_ACTION_AUTOPILOT;
    if (planlatch_text_is(mode, "acceptEdits") ||
        approval.selected_action == PLANLATCH_ACTION_AUTOPILOT)
        approval.auto_approve_edits = PLANLATCH_TRUE;
    return approval;
}

/* The inbox approved. Its notes and its stop hold even where the dialog was a moment sooner; but it
 * counts as applied only with the text and the mode that it asked for. */
static struct plan_order check_approval(struct plan *plan, const json_t *hook,
                                        const struct planlatch_response *seen) {
    if (!review_same_text(fields_peek(json_object_get(hook, "tool_response"), "plan"),
                          planlatch_text_of_json(plan->approved))) {
        struct plan_order order = end(plan, seen);
        order.failure = REASON_PLAN_CHANGED;
        order.reply = claude_after_mismatch();
        plan->stopped_turn = true;
        return order;
    }
    plan->stopped_turn = claude_stops_turn(&plan->response);
    bool has_mode = fields_is_true(plan->result, "keepMode") ||
                    fields_is(hook, "permission_mode", claude_mode(&plan->response));
    struct plan_order order = has_mode ? end_as_applied(plan, seen) : end(plan, seen);
    order.reply = claude_after_approval(&plan->response);
    return order;
}

/* An approval of ours that is not on record: an earlier process gave it, and died. */
static struct plan_order stop_unchecked(struct plan *plan, const json_t *hook) {
    json_t *reply = claude_after_unchecked(hook);
    if (reply && !is_open(plan) && !plan->stopped_turn) {
        begin(plan, PLAN_ENDED, hook);
        plan->has_run = plan->stopped_turn = true;
    }
    return (struct plan_order){.reply = reply};
}

static struct plan_order see_approval(struct plan *plan, const json_t *hook) {
    bool is_ours = may_be_call(plan, json_object_get(hook, "tool_use_id"));
    if (is_ours && plan->has_run)
        return (struct plan_order){0};
    if (!is_ours || !is_open(plan))
        return stop_unchecked(plan, hook);
    plan->has_run = true;
    struct planlatch_response seen = approval_in_mode(fields_peek(hook, "permission_mode"));
    return has_approval(plan) ? check_approval(plan, hook, &seen) : end(plan, &seen);
}

static struct plan_order end_batch(struct plan *plan, const json_t *hook) {
    size_t i;
    const json_t *call;
    json_array_foreach (json_object_get(hook, "tool_calls"), i, call) {
        if (!fields_is(call, "tool_name", CLAUDE_PLAN_TOOL) ||
            !may_be_call(plan, json_object_get(call, "tool_use_id")))
            continue;
        struct planlatch_text told = fields_peek(call, "tool_response");
        if (has_rejection(plan) && claude_is_our_denial(told))
            return end_as_applied(plan, NULL);
        /* Out of plan mode it was approved, and that is for PostToolUse to settle. */
        if (fields_is(hook, "permission_mode", "plan") || has_rejection(plan))
            return end(plan, &(struct planlatch_response){.feedback = claude_typed_feedback(told)});
    }
    return (struct plan_order){0};
}

static struct plan_order take_hook(struct plan *plan, const json_t *hook) {
    /* With the dialog up, only "Yes, clear context" can clear the session. */
    static const struct planlatch_response clearing = {.approved = true};
    bool is_of_plan = fields_is(hook, "tool_name", CLAUDE_PLAN_TOOL);
    if (fields_is(hook, "hook_event_name", "PreToolUse"))
        return start_tool(plan, hook);
    if (is_of_plan && fields_is(hook, "hook_event_name", "PermissionRequest"))
        return claim(plan, hook);
    if (is_of_plan && fields_is(hook, "hook_event_name", "PostToolUse"))
        return see_approval(plan, hook);
    if (fields_is(hook, "hook_event_name", "PostToolBatch"))
        return end_batch(plan, hook);
    if (fields_is(hook, "hook_event_name", "SessionEnd"))
        return end(plan,
                   fields_is(hook, "reason", "clear") && !has_rejection(plan) ? &clearing : NULL);
    return (struct plan_order){0};
}

static const struct planlatch_response escape = {0};

static struct plan_order take_time(struct plan *plan, int64_t now) {
    if (!plan->due || now < plan->due)
        return (struct plan_order){0};
    plan->due = 0;
    if (has_approval(plan))
        return (struct plan_order){.reminds = true};
    if (plan->saw_rejection || plan->waits_for_transcript)
        return end(plan, plan->saw_rejection ? &escape : NULL);
    plan->waits_for_transcript = true;
    plan->due = now + TRANSCRIPT_MS;
    return (struct plan_order){0};
}

struct plan_order plan_step(struct plan *plan, struct plan_event event) {
    switch (event.kind) {
    case PLAN_HOOK:
        return take_hook(plan, event.json);
    case PLAN_CLAIM:
        if (plan->stage == PLAN_PROPOSED &&
            json_equal(plan->call_id, json_object_get(event.json, "tool_use_id")))
            return claim(plan, event.json);
        break;
    case PLAN_ANSWER:
        return answer(plan, event);
    case PLAN_GIVEN_UP:
        if (plan->stage == PLAN_ASKED && !plan->lost_hook)
            plan->stage = PLAN_PROPOSED;
        break;
    case PLAN_HOOK_LOST:
        if (plan->stage == PLAN_ASKED && !plan->lost_hook) {
            plan->lost_hook = true;
            plan->due = event.now + SESSION_END_MS;
        }
        break;
    case PLAN_REJECTION:
        if (!plan_needs_transcript(plan) || !may_be_call(plan, event.json))
            break;
        plan->saw_rejection = true;
        if (has_approval(plan) || plan->waits_for_transcript)
            return end(plan, &escape);
        break;
    case PLAN_TIME:
        return take_time(plan, event.now);
    case PLAN_SESSION_GONE:
        return end(plan, NULL);
    }
    return (struct plan_order){0};
}
