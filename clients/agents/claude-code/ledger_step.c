#include "ledger_step.h"

#include "clients/agents/kit/review.h"
#include "clients/agents/kit/tell.h"
#include "decision.h"

static bool is_open(const struct ledger_entry *entry) {
    return entry->stage == LEDGER_PROPOSED || entry->stage == LEDGER_ASKED ||
           entry->stage == LEDGER_ANSWERED;
}

/* Where either side has no id, there is nothing to tell two calls apart by. */
static bool is_open_for(const struct ledger_entry *entry, struct planlatch_text tool_use_id) {
    return is_open(entry) && (!entry->tool_use_id.data || !tool_use_id.data ||
                              planlatch_text_equal(entry->tool_use_id, tool_use_id));
}

static bool has_approval(const struct ledger_entry *entry) {
    return entry->stage == LEDGER_ANSWERED && entry->response.approved;
}

static bool has_rejection(const struct ledger_entry *entry) {
    return entry->stage == LEDGER_ANSWERED && !entry->response.approved;
}

/* Claude has moved on, and nothing shows that an answer from the inbox was the cause. */
static struct ledger_order end(struct ledger_entry *entry,
                               const struct planlatch_response *in_dialog) {
    struct ledger_order order = {.store = true, .ring = true};
    if (entry->stage == LEDGER_ASKED)
        order.report = LEDGER_REPORT_CANCEL;
    /* An approval that held would have been followed by PostToolUse. A rejection that ends the turn
     * is followed by no hook, so without another answer its record is left as it is. */
    if (has_approval(entry) || (has_rejection(entry) && in_dialog)) {
        order.report = LEDGER_REPORT_NOT_APPLIED;
        order.failure = TELL_TOO_LATE;
    }
    if (entry->stage == LEDGER_PROPOSED) {
        entry->stage = LEDGER_MISSED; /* it keeps the plan, by which a late claim knows it */
    } else {
        entry->stage = LEDGER_ENDED;
        entry->plan = (struct planlatch_text){0};
    }
    entry->answered_in_dialog = in_dialog != NULL;
    entry->response = in_dialog ? *in_dialog : (struct planlatch_response){0};
    return order;
}

static struct ledger_order end_as_applied(struct ledger_entry *entry,
                                          const struct planlatch_response *seen) {
    end(entry, seen);
    entry->stage = LEDGER_APPLIED;
    return (struct ledger_order){.report = LEDGER_REPORT_APPLIED, .store = true, .ring = true};
}

/* Claude runs the rest of a message's calls even after a stop or a rejection. A stop ends the turn,
 * so the same prompt_id marks them; a rejection lasts until its batch has ended. One with no
 * feedback interrupts the batch by itself. */
static bool holds_tools(const struct ledger_entry *entry, struct planlatch_text prompt_id) {
    if (!entry->prompt_id.length || !planlatch_text_equal(entry->prompt_id, prompt_id))
        return false;
    return entry->stopped_turn ||
           (has_rejection(entry) && !planlatch_text_is_blank(entry->response.feedback));
}

static struct ledger_order start_tool(struct ledger_entry *entry, struct ledger_event event) {
    struct ledger_order order = {
        .verdict = holds_tools(entry, event.prompt_id) ? LEDGER_HOLD_TOOL : LEDGER_GO_ON,
        .store = event.kind == LEDGER_PLAN_DRAFTED && !entry->sees_every_tool,
    };
    entry->sees_every_tool |= order.store;
    return order;
}

static void begin(struct ledger_entry *entry, enum ledger_stage stage, struct ledger_event event) {
    *entry = (struct ledger_entry){.stage = stage,
                                   .request_id = event.new_id,
                                   .tool_use_id = event.tool_use_id,
                                   .prompt_id = event.prompt_id,
                                   .plan = event.text,
                                   .sees_every_tool = entry->sees_every_tool};
}

static struct ledger_order propose(struct ledger_entry *entry, struct ledger_event event) {
    if (entry->stopped_turn && holds_tools(entry, event.prompt_id))
        return (struct ledger_order){.verdict = LEDGER_HOLD_TOOL};
    struct ledger_order order = {.store = true};
    if (is_open(entry))
        order = end(entry, NULL);
    begin(entry, LEDGER_PROPOSED, event);
    return order;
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

/* Somebody approved. If the inbox did, its notes and its stop hold even where the dialog was a
 * moment sooner; but it counts as applied only with the text and the mode that it asked for. */
static struct ledger_order see_approval(struct ledger_entry *entry, struct ledger_event event) {
    struct planlatch_response seen = approval_in_mode(event.mode);
    if (!has_approval(entry))
        return end(entry, &seen);
    if (!review_same_text(event.text, entry->plan)) {
        struct ledger_order order = end(entry, &seen);
        order.verdict = LEDGER_WRONG_TEXT;
        order.failure = TELL_PLAN_CHANGED;
        entry->stopped_turn = true;
        return order;
    }
    entry->stopped_turn = claude_stops_turn(&entry->response);
    bool has_mode =
        entry->keeps_mode || planlatch_text_is(event.mode, claude_mode(&entry->response));
    struct ledger_order order = has_mode ? end_as_applied(entry, &seen) : end(entry, &seen);
    order.verdict = LEDGER_ADD_NOTES;
    return order;
}

static struct ledger_order end_batch(struct ledger_entry *entry, struct ledger_event event) {
    if (has_rejection(entry) && claude_is_our_denial(event.text))
        return end_as_applied(entry, NULL);
    /* Out of plan mode it was approved, and that is for PostToolUse to settle. */
    if (!planlatch_text_is(event.mode, "plan") && !has_rejection(entry))
        return (struct ledger_order){0};
    return end(entry, &(struct planlatch_response){.feedback = claude_typed_feedback(event.text)});
}

/* PermissionRequest has no tool_use_id, so the text ties it to what PreToolUse saw. */
static struct ledger_order claim(struct ledger_entry *entry, struct ledger_event event) {
    if (event.tool_use_id.data && !planlatch_text_equal(entry->tool_use_id, event.tool_use_id))
        return (struct ledger_order){.verdict = LEDGER_NOT_SEEN};
    bool is_same = review_same_text(entry->plan, event.text);
    if (is_same && entry->stage == LEDGER_MISSED) {
        entry->stage = LEDGER_ENDED;
        entry->plan = (struct planlatch_text){0};
        return (struct ledger_order){.verdict = LEDGER_TOO_LATE, .store = true};
    }
    /* A hook that is installed twice claims twice, and both then wait for the one plan. */
    if (is_same && (entry->stage == LEDGER_PROPOSED || entry->stage == LEDGER_ASKED)) {
        entry->stage = LEDGER_ASKED;
        return (struct ledger_order){.store = true};
    }
    bool has_newer_plan = is_open(entry) && entry->tool_use_id.data && !has_rejection(entry);
    if (has_newer_plan)
        return (struct ledger_order){.verdict = LEDGER_TOO_LATE};
    begin(entry, LEDGER_ASKED, event);
    return (struct ledger_order){.store = true};
}

static struct ledger_order step_own_plan(struct ledger_entry *entry, struct ledger_event event) {
    if (!is_open(entry) || !planlatch_text_equal(entry->request_id, event.request_id))
        return (struct ledger_order){.verdict = LEDGER_TOO_LATE};
    if (event.kind == LEDGER_LOOK)
        return (struct ledger_order){0};
    if (event.kind == LEDGER_DISMISS) {
        end(entry, event.response); /* the sender makes the report, on its own connection */
        return (struct ledger_order){.store = true};
    }
    bool is_answer = event.kind == LEDGER_ANSWER;
    entry->stage = is_answer ? LEDGER_ANSWERED : LEDGER_ASKED;
    entry->response = is_answer ? *event.response : (struct planlatch_response){0};
    entry->keeps_mode = event.keeps_mode;
    entry->request_id = event.new_id;
    entry->plan = event.text;
    return (struct ledger_order){.store = true};
}

struct ledger_order ledger_step(struct ledger_entry *entry, struct ledger_event event) {
    /* With the dialog up, only "Yes, clear context" can clear the session. */
    static const struct planlatch_response clearing = {.approved = true};
    switch (event.kind) {
    case LEDGER_TOOL_STARTS:
    case LEDGER_PLAN_DRAFTED:
        return start_tool(entry, event);
    case LEDGER_PLAN_PROPOSED:
        return propose(entry, event);
    case LEDGER_PLAN_RAN:
        if (is_open_for(entry, event.tool_use_id))
            return see_approval(entry, event);
        break;
    case LEDGER_BATCH_ENDED:
        if (is_open_for(entry, event.tool_use_id))
            return end_batch(entry, event);
        break;
    case LEDGER_SESSION_ENDED:
        if (is_open(entry))
            return end(entry, NULL);
        break;
    case LEDGER_SESSION_CLEARED:
        /* After an answer from the inbox the dialog is gone, and this is a plain /clear. */
        if (is_open(entry))
            return end(entry, has_rejection(entry) ? NULL : &clearing);
        break;
    case LEDGER_CLAIM:
        return claim(entry, event);
    case LEDGER_REVISE:
    case LEDGER_ANSWER:
    case LEDGER_LOOK:
    case LEDGER_DISMISS:
        return step_own_plan(entry, event);
    }
    return (struct ledger_order){0};
}
