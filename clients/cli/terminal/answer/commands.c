#include "arguments.h"
#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/base/text/typed.h"
#include "clients/cli/terminal/handlers.h"
#include "clients/cli/terminal/query.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "form_text.h"
#include "plan_edit.h"
#include "proto/fields.h"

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

static json_t *find_item(const struct invocation *invocation, const char *digest,
                         struct planlatch_error *error) {
    if (!digest)
        return query_item(invocation, true, error);
    /* With a digest, a whole id may win over another's short form: a wrong item is refused. */
    json_t *exact = query_call_new(invocation, "item.get",
                                   json_pack("{ss}", "requestId", invocation->operands[0]), NULL);
    return exact ? exact : query_item(invocation, false, error);
}

static void print_answered(const json_t *record) {
    AUTO_FREE char *id = word_short_id(fields_peek(record, "requestId"));
    AUTO_FREE char *title = safe_line(word_title(record));
    AUTO_FREE char *answer = word_answer(record);
    output_start(false);
    printf("%s \"%s\": ", id, title);
    output_toned(word_state_tone(record), answer);
    putchar('\n');
    form_text_print_effect(record);
    if (record_machine(record).data)
        printf("The answer is on its way. 'planlatch show %s' says when it has been applied.\n",
               id);
    else if (!fields_is_true(record, "delivered"))
        puts("The answer is stored, and the agent will get it when it next reads or reconnects.");
}

static int report_ended(const json_t *record) {
    AUTO_FREE char *ending = word_ending(record);
    fprintf(stderr, "planlatch: the %s has already ended (%s). %s\n", kind_noun(kind_of(record)),
            planlatch_state_name(record_state(record)), ending);
    return EXIT_ENDED;
}

/* Scripts find a plan under the name that plan.respond gives it. */
static void print_result(bool success, const json_t *record) {
    json_auto_t *result = json_pack("{sb sO}", "success", success,
                                    kind_of(record) == KIND_PLAN ? "plan" : "item", record);
    print_json(result);
}

static int report(const struct invocation *invocation, enum kind kind, const json_t *result) {
    const json_t *record = json_object_get(result, "item");
    if (!record) {
        complain("the %s has been deleted", kind_noun(kind));
        return EXIT_USAGE;
    }
    bool success = fields_is_true(result, "success");
    if (invocation_option(invocation, "json"))
        print_result(success, record);
    else if (success)
        print_answered(record);
    return success ? EXIT_SUCCESS : report_ended(record);
}

static int report_other_text(const struct invocation *invocation, enum kind kind) {
    const char *verb = invocation->command->name;
    complain("nothing was %s%s: this id now names another %s than the one that you read", verb,
             verb[strlen(verb) - 1] == 'e' ? "d" : "ed", kind_noun(kind));
    fputs("Read it with 'planlatch show' before you answer.\n", stderr);
    return EXIT_USAGE;
}

static int send_answer(const struct invocation *invocation, enum kind kind, json_t *params) {
    struct planlatch_error error;
    json_auto_t *registered =
        query_call_new(invocation, "ui.register",
                       json_pack("{ss sb}", "name", "planlatch-cli", "watch", false), &error);
    json_auto_t *result =
        registered ? query_call_new(invocation, "item.answer", json_incref(params), &error) : NULL;
    if (result)
        return report(invocation, kind, result);
    return error.code == PLANLATCH_ERROR_CONFLICT ? report_other_text(invocation, kind)
                                                  : complain_of(&error);
}

int command_answer(const struct invocation *invocation) {
    struct planlatch_error error;
    AUTO_FREE char *digest = NULL;
    if (!read_digest(invocation, &digest, &error))
        return complain_of(&error);
    json_auto_t *record = find_item(invocation, digest, &error);
    json_auto_t *answer = record ? arguments_answer(invocation, record, &error) : NULL;
    query_hang_up();
    AUTO_EDIT struct edit edit = {0};
    bool edits =
        invocation_option(invocation, "edit") && record_state(record) == PLANLATCH_STATE_PENDING;
    if (!answer ||
        (edits && !plan_edit(record, json_object_get(answer, "response"), &edit, &error)))
        return complain_of(&error);
    fields_put_text(answer, "editedPlan", file_text(&edit.contents));

    json_auto_t *params = record_target(record);
    fields_put_text(params, "digest", planlatch_text_of(digest));
    json_object_set(params, "answer", answer);
    int status = send_answer(invocation, kind_of(record), params);
    if (status != EXIT_SUCCESS && edit.contents.data)
        editor_rescue(file_text(&edit.contents));
    return status;
}

int command_hand_back(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *record = query_item(invocation, false, &error);
    if (!record)
        return complain_of(&error);
    if (record_state(record) != PLANLATCH_STATE_PENDING)
        return report_ended(record);
    if (!fields_is_true(record, "canHandBack")) {
        complain("this %s's agent has no dialog that waits for planlatch to let go",
                 kind_noun(kind_of(record)));
        return EXIT_USAGE;
    }
    json_auto_t *result =
        query_call_new(invocation, "item.cancel", record_hand_back(record), &error);
    if (!result)
        return complain_of(&error);
    if (!fields_is_true(result, "success")) {
        complain("the %s has just ended", kind_noun(kind_of(record)));
        return EXIT_ENDED;
    }
    puts("Its agent now asks in its own terminal.");
    return EXIT_SUCCESS;
}
