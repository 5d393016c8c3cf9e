#include "clients/base/print_json.h"
#include "clients/base/system/file.h"
#include "handlers.h"
#include "proto/fields.h"
#include "script_asking.h"

#include <planlatch/framing.h>
#include <planlatch/plan.h>
#include <string.h>

static bool read_plan(const struct invocation *invocation, struct file_contents *plan,
                      struct planlatch_error *error) {
    const char *path = invocation->operands[0];
    if (path && strcmp(path, "-") != 0)
        return file_read(path, PLANLATCH_LINE_MAX, plan, error) &&
               script_check_utf8(file_text(plan), path, error);
    if (!path && isatty(STDIN_FILENO))
        return invocation_option(invocation, "summary") ||
               planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "there is no plan: name a file, pipe one in, or give --summary");
    return file_read_fd(STDIN_FILENO, "standard input", PLANLATCH_LINE_MAX, plan, error) &&
           script_check_utf8(file_text(plan), "standard input", error);
}

static int report(const struct invocation *invocation, const json_t *json) {
    struct planlatch_error error;
    struct planlatch_result result;
    if (!planlatch_result_decode(&result, json, &error))
        return complain_of(&error);
    /* A caller that takes no edit would act on its own text, which is not what was approved. */
    if (result.edited_plan.data && !invocation_option(invocation, "can-edit")) {
        planlatch_fail(&error, PLANLATCH_ERROR_CONFLICT,
                       "%s was approved with an edit, and this request has no --can-edit; a new "
                       "plan needs a new id",
                       result.request_id.data);
        return complain_of(&error);
    }
    json_auto_t *printed = planlatch_result_encode(&result);
    print_json(printed);
    if (!result.response.approved)
        return EXIT_REJECTED;
    return result.response.selected_action == PLANLATCH_ACTION_EXIT_ONLY ? EXIT_EXIT_ONLY
                                                                         : EXIT_SUCCESS;
}

int command_request(const struct invocation *invocation) {
    struct planlatch_error error;
    AUTO_CONTENTS struct file_contents plan = {0};
    json_auto_t *params =
        json_pack("{sb}", "canEdit", invocation_option(invocation, "can-edit") != NULL);
    if (!read_plan(invocation, &plan, &error) ||
        !invocation_put_option(params, "summary", invocation, "summary", &error))
        return complain_of(&error);
    if (planlatch_text_is_blank(file_text(&plan)) &&
        planlatch_text_is_blank(fields_peek(params, "summary"))) {
        complain("the plan is empty; give it some text, or a --summary");
        return EXIT_USAGE;
    }
    fields_put_text(params, "planContent", file_text(&plan));
    return script_ask(invocation, params, report);
}
