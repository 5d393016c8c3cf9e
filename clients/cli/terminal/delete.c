#include "clients/base/print_json.h"
#include "filter.h"
#include "handlers.h"
#include "proto/fields.h"
#include "query.h"

struct tally {
    json_int_t plans, other_items, prompts;
};

static bool delete_all(const struct invocation *invocation, json_t *params, struct tally *tally,
                       struct planlatch_error *error) {
    for (bool more = true; more;) {
        json_auto_t *result =
            query_call_new(invocation, "history.delete", json_incref(params), error);
        if (!result)
            return false;
        tally->plans += fields_peek_integer(result, "plans");
        tally->other_items += fields_peek_integer(result, "otherItems");
        tally->prompts += fields_peek_integer(result, "prompts");
        more = fields_is_true(result, "more");
    }
    return true;
}

/* Every id is checked before anything is deleted. */
static bool add_targets(json_t *targets, const struct invocation *invocation,
                        struct planlatch_error *error) {
    for (char **ids = invocation->operands; *ids; ids++)
        if (json_array_append_new(targets, query_resolve(invocation, *ids, false, error)) < 0)
            return false;
    return true;
}

static void print_tally(const struct tally *tally) {
    printf("Deleted %lld plan%s", tally->plans, tally->plans == 1 ? "" : "s");
    if (tally->other_items)
        printf(", %lld other item%s", tally->other_items, tally->other_items == 1 ? "" : "s");
    printf(" and %lld prompt outcome%s.\n", tally->prompts, tally->prompts == 1 ? "" : "s");
}

int command_delete(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *by_option = json_object();
    double prompt_id = 0;
    if (!date_put_option(by_option, "before", invocation, "before", false, &error))
        return complain_of(&error);
    if (!invocation_number(invocation, "prompt", 1, 1e15, &prompt_id))
        return EXIT_USAGE;
    if (prompt_id != (double)(json_int_t)prompt_id) {
        complain("--prompt takes the whole number that 'planlatch prompts' shows");
        return EXIT_USAGE;
    }
    if (prompt_id)
        json_object_set_new(by_option, "promptId", json_integer((json_int_t)prompt_id));
    if (json_object_size(by_option) + (invocation->operand_count > 0) != 1) {
        complain("name the items to delete, or give --prompt ID or --before DATE, but only one of "
                 "these");
        return EXIT_USAGE;
    }
    json_auto_t *targets = invocation->operand_count ? json_array() : json_pack("[O]", by_option);
    if (!add_targets(targets, invocation, &error))
        return complain_of(&error);

    struct tally tally = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(targets); i++)
        ok = delete_all(invocation, json_array_get(targets, i), &tally, &error);
    json_auto_t *json =
        json_pack("{sI sI so*}", "plans", tally.plans, "prompts", tally.prompts, "otherItems",
                  tally.other_items ? json_integer(tally.other_items) : NULL);
    if (invocation_option(invocation, "json"))
        print_json(json);
    else
        print_tally(&tally);
    return ok ? EXIT_SUCCESS : complain_of(&error);
}
