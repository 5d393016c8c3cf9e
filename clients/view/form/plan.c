/* A plan's form: one action, and the toggles that go with it. */
#include "kinds.h"

#include "clients/view/safe_text.h"

#include <planlatch/request.h>

/* An action has the same key in every plan, whatever their order. */
static const struct {
    const char *label, *general_note;
    char key;
} actions[PLANLATCH_ACTION_COUNT] = {
    [PLANLATCH_ACTION_EXIT_ONLY] = {"don't implement yet", "Leave plan mode and implement nothing.",
                                    '0'},
    [PLANLATCH_ACTION_INTERACTIVE] = {"implement", "Implement the plan, asking as usual.", '1'},
    [PLANLATCH_ACTION_AUTOPILOT] = {"implement unattended",
                                    "Implement the plan without stopping to ask.", '2'},
    [PLANLATCH_ACTION_AUTOPILOT_FLEET] = {"implement with subagents",
                                          "Unattended, with several at work at once.", '3'},
};

/* The actions that grant nothing new, in the order in which they are preferred. */
static enum planlatch_action preset_of(const struct planlatch_request *request) {
    return planlatch_request_offers(request, PLANLATCH_ACTION_INTERACTIVE)
               ? PLANLATCH_ACTION_INTERACTIVE
               : PLANLATCH_ACTION_EXIT_ONLY;
}

static json_t *add_action(json_t *choices, const char *name, char key, const char *label,
                          struct planlatch_text note, bool is_preset) {
    AUTO_FREE char *one_line = safe_line(note);
    json_t *choice =
        form_add_choice(choices, name, key, planlatch_text_of(label), planlatch_text_of(one_line));
    fields_put_new(choice, "preset", json_boolean(is_preset));
    fields_put_new(choice, "afterYes", is_preset ? NULL : json_sprintf(": %s", label));
    return choice;
}

static json_t *add_keeping_mode(json_t *choices, const json_t *record) {
    AUTO_FREE char *mode = safe_label(fields_peek(record, "priorMode"));
    AUTO_FREE char *label = alloc_format("keep %s mode", mode);
    struct planlatch_text note = fields_peek(record, "priorModeNote");
    if (!note.length)
        note = planlatch_text_of("Implement the plan in the mode that the session had before.");
    return add_action(choices, FORM_KEEP_MODE, 'm', label, note, true);
}

static json_t *toggles_of(const char *edits, const char *defer) {
    json_t *toggles = json_array();
    if (edits)
        form_add_choice(toggles, edits, 'e', planlatch_text_of("auto-approve edits"),
                        planlatch_text_of("Later edits need no confirmation."));
    if (defer)
        fields_put_new(
            form_add_choice(toggles, defer, 'd', planlatch_text_of("defer implementation"),
                            planlatch_text_of("Start a fresh turn, on the session's own model.")),
            "preset", json_true());
    return json_pack("{so sb sb}", "choices", toggles, "multiple", true, "areToggles", true);
}

static json_t *parts_of(const json_t *record) {
    struct planlatch_request request;
    if (!planlatch_request_decode(&request, record, NULL))
        request = (struct planlatch_request){0};
    bool can_auto_approve = !json_is_false(json_object_get(record, "canAutoApproveEdits"));
    const char *edits = can_auto_approve ? FORM_AUTO_APPROVE_EDITS : NULL;
    const char *defer = request.can_defer == PLANLATCH_TRUE ? FORM_DEFER : NULL;
    json_t *choices = json_array();
    bool implements = false, can_keep_mode = fields_peek(record, "priorMode").length &&
                                             preset_of(&request) == PLANLATCH_ACTION_INTERACTIVE;
    /* The mode settles whether edits ask. */
    if (can_keep_mode)
        fields_put_new(add_keeping_mode(choices, record), "allows", json_pack("[s*]", defer));
    for (const enum planlatch_action *action = request.actions; *action; action++) {
        struct planlatch_text note = request.action_notes[*action];
        json_t *choice = add_action(
            choices, planlatch_action_name(*action), actions[*action].key, actions[*action].label,
            note.length ? note : planlatch_text_of(actions[*action].general_note),
            !can_keep_mode && *action == preset_of(&request));
        fields_put_new(choice, "recommended", json_boolean(*action == request.recommended_action));
        /* The daemon takes auto-approved edits with exit_only too, but they would contradict its
         * note. */
        if (*action != PLANLATCH_ACTION_EXIT_ONLY)
            fields_put_new(choice, "allows", json_pack("[s* s*]", edits, defer));
        implements |= *action != PLANLATCH_ACTION_EXIT_ONLY;
    }
    return json_pack("[{ss ss so} o*]", "legend", "If you approve", "ifEmpty",
                     "To approve, first pick what the agent may do.", "choices", choices,
                     implements && (edits || defer) ? toggles_of(edits, defer) : NULL);
}

static json_t *answer_of(const json_t *record, const json_t *form, const json_t *draft,
                         bool accepts) {
    (void)record;
    json_t *comments = json_object_get(draft, "comments");
    json_t *response =
        json_pack("{sb sO*}", "approved", accepts, "feedback", form_words(draft, "feedback"));
    json_t *answer = json_pack("{so sO* sO*}", "response", response, "comments",
                               json_array_size(comments) ? comments : NULL, "editedPlan",
                               accepts ? json_object_get(draft, "editedPlan") : NULL);
    const json_t *action = accepts ? form_chosen(form_part(form, 0)) : NULL;
    if (!action)
        return answer;
    bool keeps_mode = fields_is(action, "name", FORM_KEEP_MODE);
    fields_put_new(answer, "keepMode", keeps_mode ? json_true() : NULL);
    fields_put_new(response, "selectedAction",
                   json_string(keeps_mode ? planlatch_action_name(PLANLATCH_ACTION_INTERACTIVE)
                                          : fields_peek(action, "name").data));
    size_t i;
    const json_t *toggle;
    /* Off is left out for edits, because false takes away what autopilot's note promises. It is
     * spelled out for deferring, because Copilot defers unless it is told not to. */
    json_array_foreach (form_choices(form_part(form, 1)), i, toggle)
        if (!fields_is_true(toggle, "off") &&
            (fields_is_true(toggle, "chosen") || fields_is(toggle, "name", FORM_DEFER)))
            json_object_set(response, fields_peek(toggle, "name").data,
                            json_object_get(toggle, "chosen"));
    return answer;
}

static void read_answer(const json_t *record, const json_t *response, struct buffer *names,
                        json_t *texts) {
    (void)texts;
    const char *action = fields_is_true(record, "keepMode")
                             ? FORM_KEEP_MODE
                             : fields_peek(response, "selectedAction").data;
    if (action)
        buffer_add_format(
            names, ",%s%s%s", action,
            fields_is_true(response, FORM_AUTO_APPROVE_EDITS) ? "," FORM_AUTO_APPROVE_EDITS : "",
            fields_is_true(response, FORM_DEFER) ? "," FORM_DEFER : "");
}

static void describe_grant(struct buffer *out, const json_t *record, const json_t *response) {
    if (fields_peek(response, "selectedAction").data) {
        buffer_add_string(out, " as ");
        safe_add_line(out, fields_peek(response, "selectedAction"));
    }
    if (fields_is_true(record, "keepMode")) {
        AUTO_FREE char *mode = safe_label(fields_peek(record, "priorMode"));
        buffer_add_format(out, ", keeping %s mode", mode);
    } else if (fields_is_true(response, FORM_AUTO_APPROVE_EDITS)) {
        buffer_add_string(out, ", with edits auto-approved");
    }
    if (fields_is_true(response, FORM_DEFER))
        buffer_add_string(out, ", deferred");
}

const struct form_kind plan_form = {
    .yes = "Approve",
    .no = "Reject",
    .no_with_words = "Request changes",
    .command = "approve",
    .no_command = "reject",
    .accepted = VERDICT_WORDS("approved"),
    .refused = VERDICT_WORDS("rejected"),
    .is_document = true,
    .keeps_choice = true,
    .takes_notes = true,
    .answer_member = "response",
    .words_member = "feedback",
    .verdict_member = "approved",
    .parts = parts_of,
    .answer = answer_of,
    .read_answer = read_answer,
    .describe_grant = describe_grant,
};
