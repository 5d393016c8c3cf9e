#include "answer.h"

#include "clients/base/text/typed.h"
#include "plan_options.h"
#include "proto/fields.h"

#include <planlatch/plan.h>
#include <string.h>

/* On a terminal, the person says whether the editor is done. False if nothing is to be approved. */
static bool ask_after_unchanged(struct edit *edit, struct planlatch_error *error) {
    while (isatty(STDIN_FILENO)) {
        fprintf(stderr,
                "The editor has saved no change to %s.\n"
                "If it is still open, save there and press Enter to approve your edit.\n"
                "Or type y to approve the plan unchanged, or n to stop: ",
                edit->path);
        char line[16];
        if (!fgets(line, sizeof line, stdin))
            break;
        AUTO_FREE char *reply = typed_name_as_meant(line);
        bool wants_unchanged = strcmp(reply, "y") == 0 || strcmp(reply, "yes") == 0;
        if (*reply && !wants_unchanged)
            break;
        enum edit_result result = editor_reread(edit, error);
        if (result == EDIT_FAILED)
            return false;
        if (result == EDIT_CHANGED && wants_unchanged)
            return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                                  "an edit has been saved to %s since, so nothing was approved",
                                  edit->path);
        if (result == EDIT_CHANGED || wants_unchanged)
            return true;
    }
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                          "the editor saved no change to %s, so nothing was approved. An editor "
                          "that returns at once needs a flag, as in EDITOR='code --wait'",
                          edit->path);
}

/* Leaves edit->contents empty if the plan is to be approved as it is. */
static bool edit_plan(const struct planlatch_plan *plan, const json_t *response, struct edit *edit,
                      struct planlatch_error *error) {
    /* First, so that nobody edits a plan only to have the answer refused. */
    struct planlatch_response decoded;
    if (!planlatch_response_decode(&decoded, response, error) ||
        !planlatch_request_admit(&plan->request, &decoded, error))
        return false;
    if (!plan->request.can_edit)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "this plan's agent cannot take an edited plan (no canEdit); send "
                              "notes with -m instead");
    struct planlatch_text original = plan->request.plan_content;
    enum edit_result result = editor_run(original, edit, error);
    if (result == EDIT_FAILED || (result == EDIT_UNCHANGED && !ask_after_unchanged(edit, error)))
        return false;
    if (planlatch_text_is_blank(file_text(&edit->contents)))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "the edited plan is empty, so nothing was approved");
    if (planlatch_text_equal(file_text(&edit->contents), original))
        file_contents_deinit(&edit->contents);
    return true;
}

bool plan_answer_put(json_t *answer, const struct invocation *invocation, enum answer_verb verb,
                     const json_t *record, struct edit *edit, struct planlatch_error *error) {
    if (verb == VERB_ANSWER)
        return planlatch_fail(
            error, PLANLATCH_ERROR_INVALID_PARAMS,
            "this is a plan, which takes 'planlatch approve' or 'planlatch reject'");
    if (invocation_option(invocation, "option"))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "--option is for a permission prompt, and this is a plan");
    struct planlatch_plan plan;
    json_auto_t *response = plan_options_response(invocation, verb == VERB_APPROVE, error);
    if (!response || !planlatch_plan_decode(&plan, record, error))
        return false;
    json_object_set(answer, "response", response);
    fields_put_new(answer, "keepMode",
                   invocation_option(invocation, "keep-mode") ? json_true() : NULL);
    bool edits = invocation_option(invocation, "edit") && plan.state == PLANLATCH_STATE_PENDING;
    if (edits && !edit_plan(&plan, response, edit, error))
        return false;
    fields_put_text(answer, "editedPlan", file_text(&edit->contents));
    return true;
}
