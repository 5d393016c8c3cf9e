#include "plan_edit.h"

#include "clients/base/text/typed.h"

#include <planlatch/request.h>
#include <stdio.h>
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

bool plan_edit(const json_t *record, const json_t *response, struct edit *edit,
               struct planlatch_error *error) {
    /* The response is checked first, so that nobody edits a plan only to have the answer refused.
     */
    struct planlatch_request request;
    struct planlatch_response decoded;
    if (!planlatch_request_decode(&request, record, error) ||
        !planlatch_response_decode(&decoded, response, error) ||
        !planlatch_request_admit(&request, &decoded, error))
        return false;
    if (!request.can_edit)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "this plan's agent cannot take an edited plan (no canEdit); send "
                              "notes with -m instead");
    struct planlatch_text original = request.plan_content;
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
