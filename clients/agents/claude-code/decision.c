#include "decision.h"

#include "clients/agents/kit/items/model_words.h"
#include "proto/fields.h"
#include "proto/text.h"

#include <string.h>

#define DIALOG_DENIAL_OPENING "The user doesn't want to proceed"

/* A member of an approval's `updatedInput`, which Claude passes on to PostToolUse. */
#define APPROVAL_MARK "planlatch"

struct planlatch_request claude_request(struct planlatch_text plan) {
    return (struct planlatch_request){
        .plan_content = plan,
        .agent = planlatch_text_of(CLAUDE_AGENT),
        .actions = {PLANLATCH_ACTION_INTERACTIVE, PLANLATCH_ACTION_AUTOPILOT,
                    PLANLATCH_ACTION_EXIT_ONLY},
        .action_notes =
            {
                [PLANLATCH_ACTION_INTERACTIVE] = planlatch_text_of(
                    "Claude implements the plan, and asks before each edit unless you auto-approve "
                    "edits."),
                [PLANLATCH_ACTION_AUTOPILOT] = planlatch_text_of(
                    "Claude is told to finish without checking in; file edits and file commands "
                    "such as rm and cp in the project run without asking, and other commands still "
                    "ask."),
                [PLANLATCH_ACTION_EXIT_ONLY] =
                    planlatch_text_of("Claude leaves plan mode and stops; nothing is implemented "
                                      "until you prompt it."),
            },
        .recommended_action = PLANLATCH_ACTION_INTERACTIVE,
        .can_edit = true,
    };
}

void claude_offer_without_hooks(struct planlatch_request *request) {
    request->actions[2] = PLANLATCH_ACTION_NONE; /* exit_only, which is last */
    request->can_defer = PLANLATCH_FALSE;
}

/* Never "auto": Claude Code takes it from a hook even where the user's settings forbid it. */
const char *claude_mode(const struct planlatch_response *response) {
    bool accepts_edits = response->auto_approve_edits == PLANLATCH_ABSENT
                             ? response->selected_action == PLANLATCH_ACTION_AUTOPILOT
                             : response->auto_approve_edits == PLANLATCH_TRUE;
    return accepts_edits ? "acceptEdits" : "default";
}

static json_t *denial(struct planlatch_text feedback) {
    /* With nothing to go on, the turn ends, as it does on Esc. An interrupt would lose feedback. */
    return json_pack("{ss so so*}", "behavior", "deny", "message",
                     words_of_refusal(KIND_PLAN, feedback), "interrupt",
                     planlatch_text_is_blank(feedback) ? json_true() : NULL);
}

void claude_offer_mode(json_t *params, const char *mode) {
    static const char *const notes[][2] = {
        {"acceptEdits", "Edits, and file commands such as rm in the project, run without asking."},
        {"auto", "Claude's own checks decide what runs. If you reached plan mode with Shift+Tab, "
                 "that is acceptEdits instead."},
        {"bypassPermissions", "Everything runs without asking. If you reached plan mode with "
                              "Shift+Tab, that is acceptEdits instead."},
        {"dontAsk", "Whatever is not allowed already is denied."},
    };
    for (size_t i = 0; mode && i < COUNT_OF(notes); i++) {
        if (strcmp(mode, notes[i][0]) != 0)
            continue;
        fields_put_new(params, "priorMode", json_string(mode));
        fields_put_new(params, "priorModeNote",
                       json_sprintf("Claude goes back to the mode that it had just before it "
                                    "planned. %s",
                                    notes[i][1]));
    }
}

json_t *claude_decision(const struct planlatch_result *result, bool keeps_mode, bool needs_hook) {
    if (!result->response.approved)
        return denial(result->response.feedback);
    /* An allow with no updatedInput is ignored, and with no mode the earlier one returns. */
    json_t *set_mode = keeps_mode
                           ? NULL
                           : json_pack("[{ss ss ss}]", "type", "setMode", "mode",
                                       claude_mode(&result->response), "destination", "session");
    return json_pack("{ss s{so* so*} so*}", "behavior", "allow", "updatedInput", "plan",
                     planlatch_text_encode(result->edited_plan), APPROVAL_MARK,
                     needs_hook ? json_true() : NULL, "updatedPermissions", set_mode);
}

json_t *claude_hook_decision_new(json_t *decision) {
    return json_pack("{s{ss so}}", "hookSpecificOutput", "hookEventName", "PermissionRequest",
                     "decision", decision);
}

json_t *claude_refusal(const char *failure, bool ends_turn) {
    return json_pack("{ss so so*}", "behavior", "deny", "message",
                     json_sprintf("This plan is not approved: %s. Stay in plan mode and propose it "
                                  "again.",
                                  failure),
                     "interrupt", ends_turn ? json_true() : NULL);
}

bool claude_is_our_denial(struct planlatch_text told) {
    return string_after(told.data, WORDS_REJECTED);
}

struct planlatch_text claude_typed_feedback(struct planlatch_text told) {
    struct planlatch_text stock;
    if (string_after(told.data, DIALOG_DENIAL_OPENING))
        planlatch_text_next_line(&told, &stock);
    return told.length ? told : (struct planlatch_text){0};
}

static json_t *stop_turn(struct planlatch_text reason) {
    return json_pack("{sb so}", "continue", false, "stopReason", planlatch_text_encode(reason));
}

static void add_paragraph(struct buffer *text, const char *paragraph) {
    buffer_add_string(text, text->length ? "\n\n" : "");
    buffer_add_string(text, paragraph);
}

void claude_add_notes(struct buffer *text, const struct planlatch_response *response) {
    if (response->selected_action == PLANLATCH_ACTION_EXIT_ONLY)
        add_paragraph(text, "The user approved the plan only to leave plan mode. Do not implement "
                            "it until they ask.");
    if (response->defer_implementation == PLANLATCH_TRUE)
        add_paragraph(text, "The planning turn ends here. The next message starts the work.");
    if (response->selected_action == PLANLATCH_ACTION_AUTOPILOT)
        add_paragraph(text, "The user chose autopilot: implement the whole plan without stopping "
                            "to check in.");
    if (!planlatch_text_is_blank(response->feedback)) {
        add_paragraph(text, "The user approved the plan with these notes:\n\n");
        buffer_add(text, response->feedback);
    }
}

bool claude_stops_turn(const struct planlatch_response *response) {
    return response->selected_action == PLANLATCH_ACTION_EXIT_ONLY ||
           response->defer_implementation == PLANLATCH_TRUE;
}

json_t *claude_after_approval(const struct planlatch_response *response) {
    AUTO_BUFFER struct buffer text = {0};
    claude_add_notes(&text, response);
    if (!text.length)
        return NULL;
    /* Beside a stop, additionalContext is dropped; the reason reaches the model next turn. */
    if (claude_stops_turn(response))
        return stop_turn(buffer_text(&text));
    return json_pack("{s{ss ss%}}", "hookSpecificOutput", "hookEventName", "PostToolUse",
                     "additionalContext", text.data, text.length);
}

json_t *claude_after_mismatch(void) {
    return stop_turn(
        planlatch_text_of("The plan file changed after the user reviewed it, so this text is not "
                          "approved. Do not implement it; enter plan mode and propose it again."));
}

json_t *claude_after_unchecked(const json_t *event) {
    if (!fields_is(event, "hook_event_name", "PostToolUse") ||
        !fields_is(event, "tool_name", CLAUDE_PLAN_TOOL) ||
        !fields_is_true(json_object_get(event, "tool_input"), APPROVAL_MARK))
        return NULL;
    return stop_turn(planlatch_text_of(
        "planlatch failed before it could check this approval and pass on its terms. Do not "
        "implement the plan until the user asks."));
}

json_t *claude_hold_tool(void) {
    return json_pack("{s{ss ss ss}}", "hookSpecificOutput", "hookEventName", "PreToolUse",
                     "permissionDecision", "deny", "permissionDecisionReason",
                     "This call came with a plan that is not to be implemented now.");
}
