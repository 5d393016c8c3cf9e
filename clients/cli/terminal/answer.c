#include "answer_options.h"
#include "clients/base/complain.h"
#include "clients/base/editor.h"
#include "clients/base/print_json.h"
#include "clients/base/record.h"
#include "clients/base/typed.h"
#include "clients/view/output.h"
#include "clients/view/safe_text.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

#include <string.h>

#define DIGEST_LENGTH 64

/* Leaves *digest NULL if the option is absent. */
static bool read_digest(const struct invocation *invocation, char **digest,
                        struct planlatch_error *error) {
    const char *given = invocation_option(invocation, "digest");
    if (!given)
        return true;
    *digest = typed_name_as_meant(given);
    if (strlen(*digest) != DIGEST_LENGTH || strspn(*digest, "0123456789abcdef") != DIGEST_LENGTH)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "--digest takes all %d hex digits, as 'planlatch show' prints them",
                              DIGEST_LENGTH);
    return true;
}

static json_t *find_plan(const struct invocation *invocation, const char *digest,
                         struct planlatch_error *error) {
    const char *id = invocation->operands[0];
    AUTO_CLIENT struct planlatch_client *client =
        planlatch_client_connect(invocation->socket, error);
    if (!client)
        return NULL;
    /* With a digest, a whole id may win over another's short form: a wrong plan is refused. */
    if (digest) {
        json_t *exact =
            query_call_new(client, "plan.get", json_pack("{ss}", "requestId", id), NULL);
        if (exact)
            return exact;
    }
    return query_plan(client, id, error);
}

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

static void print_answered(const struct planlatch_plan *plan) {
    AUTO_FREE char *id = word_short_id(plan->request.request_id);
    AUTO_FREE char *title = safe_line(plan->request.summary);
    AUTO_FREE char *response = word_response(&plan->response);
    output_start(false);
    printf("%s \"%s\": ", id, title);
    output_toned(word_state_tone(plan), response);
    putchar('\n');
    answer_options_print_effect(plan);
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
    bool success = fields_is_true(result, "success");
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

static int report_other_text(bool approved) {
    complain("nothing was %s: this id now names another plan than the one that you read",
             approved ? "approved" : "rejected");
    fputs("Read it with 'planlatch show' before you answer.\n", stderr);
    return EXIT_USAGE;
}

/* On a connection of its own, since the daemon may have restarted while the editor was open. */
static json_t *respond(const char *socket, json_t *params, struct planlatch_error *error) {
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, error);
    if (!client)
        return NULL;
    json_auto_t *registered =
        query_call_new(client, "ui.register",
                       json_pack("{ss sb}", "name", "planlatch-cli", "watch", false), error);
    return registered ? query_call_new(client, "plan.respond", json_incref(params), error) : NULL;
}

static int send_answer(const struct invocation *invocation, json_t *params, bool approved) {
    struct planlatch_error error;
    json_auto_t *result = respond(invocation->socket, params, &error);
    if (result)
        return report(invocation, result);
    return error.code == PLANLATCH_ERROR_CONFLICT ? report_other_text(approved)
                                                  : complain_of(&error);
}

static int answer(const struct invocation *invocation, bool approved) {
    struct planlatch_error error;
    AUTO_FREE char *digest = NULL;
    json_auto_t *response = answer_options_response(invocation, approved, &error);
    if (!response || !read_digest(invocation, &digest, &error))
        return complain_of(&error);
    json_auto_t *record = find_plan(invocation, digest, &error);
    struct planlatch_plan plan;
    if (!record || !planlatch_plan_decode(&plan, record, &error))
        return complain_of(&error);
    if (digest && !json_object_get(record, "digest")) {
        complain("the running daemon is too old to check --digest; restart it");
        return EXIT_USAGE;
    }

    json_auto_t *params = record_target(record);
    json_object_set(params, "response", response);
    fields_put_text(params, "digest", planlatch_text_of(digest));
    bool edits = invocation_option(invocation, "edit") && plan.state == PLANLATCH_STATE_PENDING;
    AUTO_EDIT struct edit edit = {0};
    if (edits && !edit_plan(&plan, response, &edit, &error))
        return complain_of(&error);
    fields_put_text(params, "editedPlan", file_text(&edit.contents));

    int status = send_answer(invocation, params, approved);
    if (status != EXIT_SUCCESS && edit.contents.data)
        editor_rescue(file_text(&edit.contents));
    return status;
}

int command_approve(const struct invocation *invocation) {
    return answer(invocation, true);
}

int command_reject(const struct invocation *invocation) {
    return answer(invocation, false);
}
