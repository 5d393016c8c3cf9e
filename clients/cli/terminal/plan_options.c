#include "plan_options.h"

#include "clients/base/text/typed.h"
#include "clients/view/form/form.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "next_command.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/support/alloc.h"
#include "query.h"

static const struct toggle_option {
    const char *name, *caution;
    const char *off_name, *off_note, *off_caution; /* only where leaving it out may not mean off */
} toggle_options[FORM_TOGGLE_COUNT] = {
    [FORM_AUTO_APPROVE_EDITS] = {.name = "auto-approve-edits",
                                 .caution = "With no --action, it means autopilot."},
    [FORM_DEFER] = {.name = "defer",
                    .off_name = "no-defer",
                    .off_note = "Implement in the planning turn.",
                    .off_caution = "With neither, approve does not ask to defer, and the agent "
                                   "does as it would by default."},
};

static bool put_toggle(json_t *response, const struct invocation *invocation,
                       enum form_toggle_id toggle, struct planlatch_error *error) {
    const struct toggle_option *option = &toggle_options[toggle];
    bool on = invocation_option(invocation, option->name);
    bool off = option->off_name && invocation_option(invocation, option->off_name);
    if (on && off)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "give --%s or --%s, but not both", option->name, option->off_name);
    if (on || off)
        fields_put_new(response, form_toggles[toggle].name, json_boolean(on));
    return true;
}

json_t *plan_options_response(const struct invocation *invocation, bool approved,
                              struct planlatch_error *error) {
    json_auto_t *response = json_pack("{sb}", "approved", approved);
    const char *action = invocation_option(invocation, "action");
    if (action) {
        AUTO_FREE char *name = typed_name_as_meant(action);
        fields_put_new(response, "selectedAction", json_string(name));
    }
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
        if (!put_toggle(response, invocation, toggle, error))
            return NULL;
    if (!invocation_put_option(response, "feedback", invocation, "message", error))
        return NULL;
    return json_incref(response);
}

/* What `approve` picks with no option; NONE if the plan does not offer that. */
static enum planlatch_action default_action(const struct planlatch_request *request) {
    struct planlatch_response bare = {.approved = true};
    return planlatch_request_admit(request, &bare, NULL) ? bare.selected_action
                                                         : PLANLATCH_ACTION_NONE;
}

static void print_choice(const struct form_choice *choice, bool is_default) {
    fputs("  ", stdout);
    output_toned(TONE_ACCENT, planlatch_action_name(choice->action));
    printf("%s%s: %s\n", is_default ? " (default)" : "",
           choice->recommended ? " (recommended)" : "", choice->note);
}

static void print_option(const char *name, const char *note, const char *caution) {
    AUTO_FREE char *option = alloc_format("  --%s", name);
    output_toned(TONE_ACCENT, option);
    printf(": %s%s%s\n", note, caution ? " " : "", caution ? caution : "");
}

static void print_toggle(enum form_toggle_id toggle) {
    const struct toggle_option *option = &toggle_options[toggle];
    print_option(option->name, form_toggles[toggle].note, option->caution);
    if (option->off_name)
        print_option(option->off_name, option->off_note, option->off_caution);
}

void plan_options_print(const struct invocation *invocation, const json_t *record,
                        const struct planlatch_plan *plan) {
    AUTO_FORM struct form form;
    form_init(&form, record);
    enum planlatch_action by_default = default_action(&plan->request);
    output_heading("Actions, for --action");
    for (int i = 0; i < form.choice_count; i++)
        if (!form.choices[i].keeps_mode)
            print_choice(&form.choices[i], form.choices[i].action == by_default);

    output_heading("Options");
    if (form.choices[0].keeps_mode)
        print_option("keep-mode", form.choices[0].note, NULL);
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
        if (form_offers(&form, toggle))
            print_toggle(toggle);
    if (plan->request.can_edit)
        print_option("edit", "Change the plan in your editor.", "Your text is approved.");
    print_option("message TEXT", "Notes on an approval.", "On a rejection, what to change.");

    output_heading("To answer");
    const char *usual = form.choices[0].keeps_mode ? " --keep-mode" : "";
    next_command_print(invocation, "approve", record, by_default ? usual : " --action ACTION", "");
    next_command_print(invocation, "reject", record, "", "");
}

void plan_options_print_effect(const json_t *record) {
    struct planlatch_plan plan;
    if (kind_of(record) != KIND_PLAN || !planlatch_plan_decode(&plan, record, NULL))
        return;
    AUTO_FORM struct form form;
    form_init(&form, record);
    bool can_keep_mode = form.choices[0].keeps_mode,
         keeps_mode = fields_is_true(record, "keepMode");
    int choice = can_keep_mode && keeps_mode ? 0 : form_find(&form, plan.response.selected_action);
    if (choice == FORM_NO_CHOICE)
        return;
    output_toned(TONE_FAINT, form.choices[choice].note);
    putchar('\n');
    if (can_keep_mode && !keeps_mode)
        printf("This did not ask to %s (--keep-mode).\n", form.choices[0].label);
    if (form.choices[choice].allows[FORM_DEFER] &&
        plan.response.defer_implementation == PLANLATCH_ABSENT)
        puts("This did not ask to defer (--defer), so the agent does as it would by default.");
}
