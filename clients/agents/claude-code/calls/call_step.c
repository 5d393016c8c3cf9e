#include "call_step.h"

#include "form_ask.h"
#include "proto/fields.h"
#include "tool_ask.h"

#define OUTCOME_MS 400 /* once the dialog has gone, to learn what it was told */
#define DIALOG_MS 5000 /* it never opens if another hook has decided */

static struct call_order take_hook(const struct call *call, const json_t *hook) {
    if (form_ask_is_form(call->request))
        return (struct call_order){.task = call->decision && form_ask_ends_call(call->request, hook)
                                               ? CALL_APPLIED
                                               : CALL_WAIT};
    json_auto_t *outcome = tool_ask_outcome(call->request, hook);
    if (!outcome)
        return (struct call_order){0};
    if (!call->decision)
        return (struct call_order){CALL_MOVED_ON, tool_ask_answer_in(call->request, outcome)};
    return (struct call_order){
        .task = tool_ask_took_effect(call->decision, outcome) ? CALL_APPLIED : CALL_MOVED_ON};
}

/* A lost hook is Esc or "No" if Claude lives on, and otherwise a closed terminal. */
static json_t *answer_in_closed_dialog(const struct call *call, enum claude_activity activity) {
    if (!call->saw_dialog || activity == CLAUDE_UNKNOWN || activity == CLAUDE_WAITING)
        return NULL;
    return call->lost_hook ? tool_ask_refusal(call->request) : json_object();
}

static struct call_order follow_dialog(struct call *call, struct call_event event) {
    call->saw_dialog |= event.activity == CLAUDE_WAITING;
    if (!call->lost_hook && event.activity != CLAUDE_BUSY && event.activity != CLAUDE_IDLE) {
        call->no_dialog_since = call->due = 0;
        return (struct call_order){0};
    }
    if (!call->no_dialog_since)
        call->no_dialog_since = event.now;
    call->due =
        call->no_dialog_since + (call->saw_dialog || call->lost_hook ? OUTCOME_MS : DIALOG_MS);
    if (event.now < call->due)
        return (struct call_order){0};
    return (struct call_order){CALL_MOVED_ON, answer_in_closed_dialog(call, event.activity)};
}

static struct call_order answer(struct call *call, struct call_event event) {
    bool dialog_has_gone =
        call->saw_dialog && (event.activity == CLAUDE_BUSY || event.activity == CLAUDE_IDLE);
    if (call->lost_hook || dialog_has_gone)
        return (struct call_order){.task = CALL_MOVED_ON};
    call->decision = form_ask_is_form(call->request)
                         ? form_ask_output(call->request, event.json, NULL)
                         : tool_ask_decision(call->request, event.json);
    call->due = 0;
    return (struct call_order){.task = CALL_DECIDE};
}

struct call_order call_step(struct call *call, struct call_event event) {
    if (event.kind == CALL_HOOK)
        return take_hook(call, event.json);
    /* An allowed call shows its effect when it has ended, however long that takes. */
    if (call->decision) {
        bool is_subagents = json_object_get(call->request, "agent_id");
        bool is_over =
            event.kind == CALL_SESSION_GONE || (!is_subagents && event.activity == CLAUDE_IDLE);
        return (struct call_order){.task = is_over ? CALL_UNCONFIRMED : CALL_WAIT};
    }
    if (event.kind == CALL_ANSWER)
        return answer(call, event);
    call->lost_hook |= event.kind == CALL_HOOK_LOST;
    if (event.kind == CALL_SESSION_GONE ||
        (call->holds_dialog && (call->lost_hook || event.kind == CALL_KEY)))
        return (struct call_order){.task = CALL_MOVED_ON};
    return call->holds_dialog ? (struct call_order){0} : follow_dialog(call, event);
}
