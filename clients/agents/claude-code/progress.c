/* The hooks that follow what Claude does around a plan. Each puts its event to the ledger. */
#include "decision.h"
#include "events.h"
#include "ledger.h"
#include "proto/fields.h"

#include <planlatch/request.h>

/* A session that has no ledger has no plan, and then only a new one is worth noting. */
static bool feed(struct hook_call *call, struct ledger *ledger, struct ledger_event event,
                 struct planlatch_error *error) {
    bool creates = event.kind == LEDGER_PLAN_PROPOSED || event.kind == LEDGER_PLAN_DRAFTED;
    if (!ledger_open(ledger, call->event, creates, error))
        return !creates;
    event.prompt_id = fields_peek(call->event, "prompt_id");
    event.mode = fields_peek(call->event, "permission_mode");
    struct ledger_order order;
    bool stored = ledger_feed(ledger, call->socket, event, &order, error);
    if (order.verdict == LEDGER_HOLD_TOOL)
        call->output = claude_hold_tool();
    else if (order.verdict == LEDGER_ADD_NOTES)
        call->output = claude_after_approval(&ledger->earlier.response);
    else if (order.verdict == LEDGER_WRONG_TEXT)
        call->output = claude_after_mismatch();
    return stored;
}

bool claude_on_pre_tool_use(struct hook_call *call, struct planlatch_error *error) {
    const json_t *input = call->event;
    char id[PLANLATCH_ID_SIZE];
    struct ledger_event event = {.kind = LEDGER_TOOL_STARTS};
    if (fields_is(input, "tool_name", CLAUDE_PLAN_TOOL)) {
        if (!planlatch_id_generate(id, error))
            return false;
        event = (struct ledger_event){
            .kind = LEDGER_PLAN_PROPOSED,
            .new_id = planlatch_text_of(id),
            .tool_use_id = fields_peek(input, "tool_use_id"),
            .text = fields_peek(json_object_get(input, "tool_input"), "plan"),
        };
    } else if (fields_is(input, "permission_mode", "plan") &&
               (fields_is(input, "tool_name", "Write") || fields_is(input, "tool_name", "Edit"))) {
        event.kind = LEDGER_PLAN_DRAFTED;
    }
    AUTO_LEDGER struct ledger ledger = {0};
    return feed(call, &ledger, event, error);
}

bool claude_on_plan_ran(struct hook_call *call, struct planlatch_error *error) {
    AUTO_LEDGER struct ledger ledger = {0};
    struct ledger_event event = {
        .kind = LEDGER_PLAN_RAN,
        .tool_use_id = fields_peek(call->event, "tool_use_id"),
        .text = fields_peek(json_object_get(call->event, "tool_response"), "plan"),
    };
    return feed(call, &ledger, event, error);
}

bool claude_on_post_tool_batch(struct hook_call *call, struct planlatch_error *error) {
    size_t i;
    const json_t *tool_call;
    json_array_foreach (json_object_get(call->event, "tool_calls"), i, tool_call) {
        if (!fields_is(tool_call, "tool_name", CLAUDE_PLAN_TOOL))
            continue;
        AUTO_LEDGER struct ledger ledger = {0};
        struct ledger_event event = {.kind = LEDGER_BATCH_ENDED,
                                     .tool_use_id = fields_peek(tool_call, "tool_use_id"),
                                     .text = fields_peek(tool_call, "tool_response")};
        if (!feed(call, &ledger, event, error))
            return false;
    }
    return true;
}

bool claude_on_session_end(struct hook_call *call, struct planlatch_error *error) {
    AUTO_LEDGER struct ledger ledger = {0};
    bool is_cleared = fields_is(call->event, "reason", "clear");
    struct ledger_event event = {.kind =
                                     is_cleared ? LEDGER_SESSION_CLEARED : LEDGER_SESSION_ENDED};
    bool stored = feed(call, &ledger, event, error);
    if (ledger.path)
        ledger_remove(&ledger);
    return stored;
}
