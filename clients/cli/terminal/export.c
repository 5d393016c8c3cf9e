#include "clients/base/print_json.h"
#include "clients/view/form/form.h"
#include "filter.h"
#include "handlers.h"
#include "proto/support/cleanup.h"
#include "query.h"

static bool export_item(const struct invocation *invocation, const json_t *brief,
                        struct planlatch_error *error) {
    if (!form_kind_of(brief)->is_document) { /* a list has all of it */
        print_json(brief);
        return true;
    }
    json_auto_t *whole =
        query_call_new(invocation, "item.get",
                       json_pack("{sO}", "requestId", json_object_get(brief, "requestId")), error);
    if (whole)
        print_json(whole);
    else if (error->code == PLANLATCH_ERROR_NOT_FOUND) /* damaged, or deleted meanwhile */
        complain("%s", error->message);
    return whole || error->code == PLANLATCH_ERROR_NOT_FOUND;
}

/* A blocked prompt's text is kept off every disk, and an export is made to be put on one. */
static void export_outcome(json_t *record) {
    if (json_object_del(record, "promptExpiresAt") == 0)
        json_object_del(record, "prompt");
    print_json(record);
}

int command_export(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *params = filter_params(invocation, "all", &error);
    if (!params)
        return complain_of(&error);
    bool prompts = invocation_option(invocation, "prompts");
    size_t allowed =
        1U + (json_object_get(params, "sessionId") != NULL); /* `state` is always there */
    if (prompts && (invocation_option(invocation, "state") || json_object_size(params) > allowed)) {
        complain("--prompts goes with no filter but --session");
        return EXIT_USAGE;
    }
    if (!prompts)
        filter_default_to_plans(params, invocation);
    do {
        json_auto_t *records = query_list(invocation, prompts ? "prompt.list" : "item.list", params,
                                          QUERY_PAGE_MAX, &error);
        if (!records)
            return complain_of(&error);
        for (size_t i = 0; i < json_array_size(records); i++) {
            if (prompts)
                export_outcome(json_array_get(records, i));
            else if (!export_item(invocation, json_array_get(records, i), &error))
                return complain_of(&error);
        }
    } while (json_object_get(params, "cursor"));
    return EXIT_SUCCESS;
}
