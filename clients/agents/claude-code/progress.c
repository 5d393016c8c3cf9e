#include "clients/agents/kit/tell.h"
#include "decision.h"
#include "events.h"
#include "ledger.h"
#include "proto/fields.h"

#include <string.h>

/* What a hook has learnt of how the current plan ended. */
struct ending {
    const struct planlatch_response *in_dialog; /* the answer, if it came from Claude's dialog */
    const char *failure; /* why an answer from planlatch had no effect; NULL if it had */
};

static void tell_ending(const char *socket, const struct ledger_entry *entry,
                        struct ending ending) {
    if (!entry->request_id.data || entry->ended || !entry->claimed)
        return;
    if (entry->answered)
        tell_confirm(socket, entry->request_id.data, ending.failure);
    else
        tell_cancel(socket, entry->request_id.data, ending.in_dialog);
}

/* Marks the locked entry as ended, tells the daemon, and sends any waiting hook home. */
static void settle(const char *socket, struct ledger *ledger, struct ending ending) {
    struct ledger_entry ended = {
        .request_id = ledger->entry.request_id,
        .tool_use_id = ledger->entry.tool_use_id,
        .claimed = ledger->entry.claimed,
        .ended = true,
        .applied = ledger->entry.answered && !ending.failure,
        .answered_elsewhere = ending.in_dialog != NULL,
    };
    if (ending.in_dialog)
        ended.response = *ending.in_dialog;
    if (!ended.claimed)
        ended.plan = ledger->entry.plan; /* so that its late PermissionRequest hook knows it */
    if (!ledger_write(ledger, &ended, NULL))
        ledger_remove(ledger);
    ledger_unlock(ledger);
    tell_ending(socket, &ledger->entry, ending);
    ledger_ring(ledger);
}

/* Claude has moved on with no PostToolUse, so a rejection held and an approval did not. */
static struct ending unheard_ending(const struct ledger_entry *entry) {
    return (struct ending){.failure = entry->response.approved ? TELL_TOO_LATE : NULL};
}

/* Locks the ledger, if its plan is still open and belongs to this use of the tool. */
static bool lock_open_plan(struct ledger *ledger, const json_t *event, const json_t *tool_use) {
    if (!ledger_open(ledger, event, false, NULL) || !ledger_lock(ledger, NULL))
        return false;
    const struct ledger_entry *entry = &ledger->entry;
    struct planlatch_text tool_use_id = fields_peek(tool_use, "tool_use_id");
    return entry->request_id.data && !entry->ended &&
           (!entry->tool_use_id.data || !tool_use_id.data ||
            planlatch_text_equal(entry->tool_use_id, tool_use_id));
}

bool claude_on_pre_tool_use(struct hook_call *call, struct planlatch_error *error) {
    char id[PLANLATCH_ID_SIZE];
    AUTO_LEDGER struct ledger ledger = LEDGER_INIT;
    if (!planlatch_id_generate(id, error) || !ledger_open(&ledger, call->event, true, error) ||
        !ledger_lock(&ledger, error))
        return false;
    struct ledger_entry proposed = {
        .request_id = planlatch_text_of(id),
        .tool_use_id = fields_peek(call->event, "tool_use_id"),
        .plan = fields_peek(json_object_get(call->event, "tool_input"), "plan"),
    };
    bool written = ledger_write(&ledger, &proposed, error);
    if (!written)
        ledger_remove(&ledger); /* or the last plan's answer would be taken for this one's */
    ledger_unlock(&ledger);
    tell_ending(call->socket, &ledger.entry, unheard_ending(&ledger.entry));
    ledger_ring(&ledger);
    return written;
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

bool claude_on_post_tool_use(struct hook_call *call, struct planlatch_error *error) {
    (void)error;
    AUTO_LEDGER struct ledger ledger = LEDGER_INIT;
    if (!lock_open_plan(&ledger, call->event, call->event))
        return true;
    const struct ledger_entry *entry = &ledger.entry;
    struct planlatch_text mode = fields_peek(call->event, "permission_mode");
    struct planlatch_response in_dialog = approval_in_mode(mode);
    struct ending ending = {&in_dialog, TELL_TOO_LATE};

    if (entry->answered && entry->response.approved) {
        const json_t *tool_response = json_object_get(call->event, "tool_response");
        bool same = claude_same_plan(fields_peek(tool_response, "plan"), entry->plan);
        call->output = same ? claude_after_approval(&entry->response) : claude_after_mismatch();
        if (!same)
            ending.failure = TELL_PLAN_CHANGED;
        else if (planlatch_text_is(mode, claude_mode(&entry->response)))
            ending.failure = NULL;
    }
    settle(call->socket, &ledger, ending);
    return true;
}

static const json_t *find_plan_call(const json_t *event) {
    size_t i;
    const json_t *tool_call;
    json_array_foreach (json_object_get(event, "tool_calls"), i, tool_call)
        if (planlatch_text_is(fields_peek(tool_call, "tool_name"), CLAUDE_PLAN_TOOL))
            return tool_call;
    return NULL;
}

/* The dialog puts one line of stock text in front of what the person typed. */
static struct planlatch_text typed_feedback(struct planlatch_text told) {
    static const char stock[] = "The user doesn't want to proceed";
    struct planlatch_text first;
    if (told.data && strncmp(told.data, stock, sizeof stock - 1) == 0)
        planlatch_text_next_line(&told, &first);
    return told.length ? told : (struct planlatch_text){0};
}

bool claude_on_post_tool_batch(struct hook_call *call, struct planlatch_error *error) {
    (void)error;
    const json_t *tool_call = find_plan_call(call->event);
    AUTO_LEDGER struct ledger ledger = LEDGER_INIT;
    /* Out of plan mode it was approved, and that is for PostToolUse to settle. */
    if (!tool_call || !planlatch_text_is(fields_peek(call->event, "permission_mode"), "plan") ||
        !lock_open_plan(&ledger, call->event, tool_call))
        return true;

    struct planlatch_text told = fields_peek(tool_call, "tool_response");
    struct planlatch_response in_dialog = {.feedback = typed_feedback(told)};
    struct planlatch_text ours = planlatch_text_trim(ledger.entry.response.feedback);
    bool was_ours = !ledger.entry.response.approved && in_dialog.feedback.data == told.data &&
                    told.data && ours.length;
    settle(call->socket, &ledger, (struct ending){&in_dialog, was_ours ? NULL : TELL_TOO_LATE});
    return true;
}

bool claude_on_session_end(struct hook_call *call, struct planlatch_error *error) {
    (void)error;
    AUTO_LEDGER struct ledger ledger = LEDGER_INIT;
    if (lock_open_plan(&ledger, call->event, NULL)) {
        /* With the dialog up, only "Yes, clear context" can clear the session. */
        static const struct planlatch_response approval = {.approved = true};
        struct ending ending = unheard_ending(&ledger.entry);
        if (planlatch_text_is(fields_peek(call->event, "reason"), "clear"))
            ending.in_dialog = &approval;
        settle(call->socket, &ledger, ending);
    }
    if (ledger.bell >= 0)
        ledger_remove(&ledger);
    return true;
}
