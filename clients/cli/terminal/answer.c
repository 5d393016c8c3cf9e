#include "clients/base/complain.h"
#include "clients/base/editor.h"
#include "clients/base/print_json.h"
#include "clients/base/typed.h"
#include "clients/view/output.h"
#include "clients/view/safe_text.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

static json_t *response_of(const struct invocation *invocation, bool approved,
                           struct planlatch_error *error) {
    json_auto_t *response = json_pack("{sb}", "approved", approved);
    const char *action = invocation_option(invocation, "action");
    if (action) {
        AUTO_FREE char *name = typed_name_as_meant(action);
        fields_put(response, "selectedAction", json_string(name));
    }
    if (invocation_option(invocation, "auto-approve-edits"))
        fields_put(response, "autoApproveEdits", json_true());
    if (invocation_option(invocation, "defer"))
        fields_put(response, "deferImplementation", json_true());
    return query_put_option(response, "feedback", invocation, "message", error)
               ? json_incref(response)
               : NULL;
}

/* Checks the answer first, so that nobody edits a plan only to have the answer refused. */
static bool edit_plan(const struct planlatch_plan *plan, const json_t *response,
                      struct file_contents *edited, struct planlatch_error *error) {
    struct planlatch_response decoded;
    if (!planlatch_response_decode(&decoded, response, error) ||
        !planlatch_request_admit(&plan->request, &decoded, error))
        return false;
    if (!plan->request.can_edit)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "this plan's agent cannot take an edited plan (no canEdit); send "
                              "notes with -m instead");
    if (!editor_run(plan->request.plan_content, edited, error))
        return false;
    if (planlatch_text_is_blank(file_text(edited)))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "the edited plan is empty, so nothing was approved");
    if (planlatch_text_equal(file_text(edited), plan->request.plan_content))
        file_contents_deinit(edited);
    return true;
}

static void print_answered(const struct planlatch_plan *plan) {
    AUTO_FREE char *id = word_short_id(plan->request.request_id);
    AUTO_FREE char *title = safe_line(plan->request.summary);
    AUTO_FREE char *response = word_response(&plan->response);
    output_start(false);
    printf("%s \"%s\": ", id, title);
    output_toned(word_state_tone(plan), response);
    putchar('\n');
    if (plan->response.approved) {
        AUTO_FREE char *note = word_action_note(&plan->request, plan->response.selected_action);
        output_toned(TONE_FAINT, note);
        putchar('\n');
    }
    if (!plan->delivered)
        puts("The answer is stored, and the agent will get it when it next reads or reconnects.");
}

static int report(const struct invocation *invocation, const json_t *result) {
    struct planlatch_error error;
    struct planlatch_plan plan;
    const json_t *record = json_object_get(result, "plan");
    if (!record) {
        complain("the plan has been deleted");
        return EXIT_USAGE;
    }
    if (!planlatch_plan_decode(&plan, record, &error))
        return complain_of(&error);
    bool success = json_is_true(json_object_get(result, "success"));
    if (invocation_option(invocation, "json"))
        print_json(result);
    else if (success)
        print_answered(&plan);
    if (success)
        return EXIT_SUCCESS;
    AUTO_FREE char *ending = word_ending(&plan);
    fprintf(stderr, "planlatch: the plan has already ended (%s). %s\n",
            planlatch_state_name(plan.state), ending);
    return EXIT_ENDED;
}

/* On a connection of its own, since the daemon may have restarted while the editor was open. */
static json_t *respond(const char *socket, json_t *params, struct planlatch_error *error) {
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, error);
    json_auto_t *registered =
        client ? query_call(client, "ui.register",
                            json_pack("{ss sb}", "name", "planlatch-cli", "watch", false), error)
               : NULL;
    return registered ? query_call(client, "plan.respond", json_incref(params), error) : NULL;
}

static int answer(const struct invocation *invocation, bool approved) {
    struct planlatch_error error;
    json_auto_t *response = response_of(invocation, approved, &error);
    if (!response)
        return complain_of(&error);
    AUTO_CLIENT struct planlatch_client *client =
        planlatch_client_connect(invocation->socket, &error);
    json_auto_t *record = client ? query_plan(client, invocation->operands[0], &error) : NULL;
    struct planlatch_plan plan;
    if (!record || !planlatch_plan_decode(&plan, record, &error))
        return complain_of(&error);

    AUTO_CONTENTS struct file_contents edited = {0};
    if (invocation_option(invocation, "edit") && plan.state == PLANLATCH_STATE_PENDING &&
        !edit_plan(&plan, response, &edited, &error))
        return complain_of(&error);

    json_auto_t *params = json_pack("{sO}", "response", response);
    fields_put_text(params, "requestId", plan.request.request_id);
    fields_put_text(params, "editedPlan", file_text(&edited));
    json_auto_t *result = respond(invocation->socket, params, &error);
    int status = result ? report(invocation, result) : complain_of(&error);
    if (status != EXIT_SUCCESS && edited.data)
        editor_rescue(file_text(&edited));
    return status;
}

int command_approve(const struct invocation *invocation) {
    return answer(invocation, true);
}

int command_reject(const struct invocation *invocation) {
    return answer(invocation, false);
}
