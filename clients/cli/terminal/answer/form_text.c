#include "form_text.h"

#include "clients/agents/start/start.h"
#include "clients/base/daemon/pane.h"
#include "clients/base/daemon/record.h"
#include "clients/view/form/form.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "proto/fields.h"
#include "proto/items/question.h"
#include "proto/support/alloc.h"

int form_text_complain_ended(const char *label, const json_t *record) {
    AUTO_FREE char *ending = word_ending(record);
    fprintf(stderr, "planlatch: %sthe %s has already ended (%s). %s\n", label,
            kind_noun(kind_of(record)), planlatch_state_name(record_state(record)), ending);
    return EXIT_ENDED;
}

static void print_command(const struct invocation *invocation, const char *verb,
                          struct planlatch_text id, const char *options, const char *operands) {
    AUTO_BUFFER struct buffer all = {0};
    buffer_add_string(&all, options);
    if (invocation->socket) {
        AUTO_FREE char *word = word_for_shell(planlatch_text_of(invocation->socket));
        buffer_add_format(&all, " --socket %s", word);
    }
    AUTO_FREE char *word = word_for_shell(id);
    if (id.data[0] == '-')
        printf("  planlatch %s%s -- %s%s\n", verb, all.data, word, operands);
    else
        printf("  planlatch %s %s%s%s\n", verb, word, all.data, operands);
}

/* A command gets the whole id, because a short one can become another item's. It gets the digest
 * too, because so can a whole id once its item is deleted. */
static void print_answer(const struct invocation *invocation, const char *verb,
                         const json_t *record, const char *options, const char *operands) {
    struct planlatch_text digest = fields_peek(record, "digest");
    AUTO_FREE char *word = word_for_shell(digest);
    AUTO_FREE char *all = alloc_format("%s%s%s", digest.data ? " --digest " : "", word, options);
    print_command(invocation, verb, fields_peek(record, "requestId"), all, operands);
}

static void print_entry(const char *name, const char *marks, const char *note, const char *more) {
    fputs("  ", stdout);
    output_toned(TONE_ACCENT, name);
    printf("%s: %s%s\n", marks, note, more);
}

static void print_option(const json_t *form, const char *choice, const char *option,
                         const char *caution) {
    const char *note = fields_peek(form_choice_named(form, choice), "note").data;
    if (note)
        print_entry(option, "", note, caution);
}

/* Gives the options that an approval usually needs. */
static const char *print_actions(const json_t *record) {
    const char *by_default = planlatch_action_name(PLANLATCH_ACTION_INTERACTIVE);
    json_auto_t *form = form_of(record, NULL);
    output_heading("Actions, for --action");
    size_t i;
    const json_t *choice;
    json_array_foreach (form_choices(form_part(form, 0)), i, choice) {
        AUTO_FREE char *marks =
            alloc_format("%s%s", fields_is(choice, "name", by_default) ? " (default)" : "",
                         fields_is_true(choice, "recommended") ? " (recommended)" : "");
        if (!fields_is(choice, "name", FORM_KEEP_MODE))
            print_entry(fields_peek(choice, "name").data, marks, fields_peek(choice, "note").data,
                        "");
    }
    output_heading("Options");
    print_option(form, FORM_KEEP_MODE, "--keep-mode", "");
    print_option(form, FORM_AUTO_APPROVE_EDITS, "--auto-approve-edits",
                 " With no --action, it means autopilot.");
    print_option(form, FORM_DEFER, "--defer", "");
    if (form_choice_named(form, FORM_DEFER))
        print_entry("--no-defer", "", "Implement in the planning turn.",
                    " With neither, approve does not ask to defer, and the agent does as it would "
                    "by default.");
    if (fields_is_true(record, "canEdit"))
        print_entry("--edit", "", "Change the plan in your editor.", " Your text is approved.");
    print_entry("--message TEXT", "", "Notes on an approval.", " On a rejection, what to change.");
    if (!form_choice_named(form, by_default))
        return " --action ACTION";
    return form_choice_named(form, FORM_KEEP_MODE) ? " --keep-mode" : "";
}

static void print_grants(const json_t *ask) {
    size_t i;
    const json_t *grant;
    json_array_foreach (json_object_get(ask, "options"), i, grant) {
        if (!i)
            output_heading("Wider grants, for --option");
        AUTO_FREE char *id = word_for_shell(fields_peek(grant, "id"));
        AUTO_FREE char *label = safe_line(fields_peek(grant, "label"));
        AUTO_FREE char *note = safe_line(fields_peek(grant, "note"));
        AUTO_FREE char *more = alloc_format("%s%s", *note ? ". " : "", note);
        print_entry(id, "", label, more);
    }
}

void form_text_print(const struct invocation *invocation, const json_t *record) {
    const struct form_kind *kind = form_kind_of(record);
    const json_t *ask = json_object_get(record, "ask");
    const char *options = kind->is_document ? print_actions(record) : "";
    print_grants(ask);
    AUTO_BUFFER struct buffer values = {0};
    for (size_t i = 0; i < question_part_count(ask); i++)
        buffer_add_string(&values, " VALUE");
    if (json_array_size(json_object_get(record, "files"))) {
        output_heading("To read the diff");
        print_command(invocation, "show", fields_peek(record, "requestId"), " --diff", "");
    }
    output_heading("To answer");
    if (!kind->why_no_yes || !kind->why_no_yes(record))
        print_answer(invocation, kind->command, record, kind->needs_words ? " -m TEXT" : options,
                     buffer_text(&values).data);
    if (start_can_resume(record))
        print_command(invocation, "resume", fields_peek(record, "requestId"), "", "");
    print_answer(invocation, kind->no_command, record, "", "");
}

void form_text_print_for_session(const struct invocation *invocation, const json_t *session) {
    struct planlatch_text id = fields_peek(session, "id");
    struct pane pane;
    bool has_pane = pane_of(session, &pane);
    if (record_can_reopen(session) || record_can_stop(session) || has_pane)
        output_heading("To act on it");
    if (record_can_reopen(session))
        print_command(invocation, "reply", id, " -m TEXT", "");
    if (record_can_stop(session))
        print_command(invocation, "stop", id, "", "");
    if (has_pane)
        print_command(invocation, "jump", id, "", "");
}

void form_text_print_effect(const json_t *record) {
    if (!form_kind_of(record)->is_document || form_verdict(record) != VERDICT_YES)
        return;
    json_auto_t *sent = form_draft_sent(record);
    json_auto_t *form = form_of(record, sent);
    const json_t *action = form_chosen(form_part(form, 0));
    const json_t *keep_mode = form_choice_named(form, FORM_KEEP_MODE);
    const json_t *defer = form_choice_named(form, FORM_DEFER);
    if (!action)
        return;
    output_toned(TONE_FAINT, fields_peek(action, "note").data);
    putchar('\n');
    if (keep_mode && keep_mode != action)
        printf("This did not ask to %s (--keep-mode).\n", fields_peek(keep_mode, "label").data);
    if (defer && !fields_is_true(defer, "off") &&
        !json_object_get(form_answer_given(record), FORM_DEFER))
        puts("This did not ask to defer (--defer), so the agent does as it would by default.");
}
