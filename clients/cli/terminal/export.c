#include "clients/base/complain.h"
#include "clients/base/print_json.h"
#include "filter.h"
#include "handlers.h"
#include "query.h"

static bool export_item(struct planlatch_client *client, const json_t *brief,
                        struct planlatch_error *error) {
    if (kind_of(brief) != KIND_PLAN) { /* it is whole already */
        print_json(brief);
        return true;
    }
    json_auto_t *whole =
        query_call_new(client, "item.get",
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
    AUTO_CLIENT struct planlatch_client *client =
        planlatch_client_connect(invocation->socket, &error);
    if (!client)
        return complain_of(&error);
    AUTO_PAGES struct pages pages = {.client = client,
                                     .method = prompts ? "prompt.list" : "item.list",
                                     .member = prompts ? "outcomes" : "items",
                                     .params = params,
                                     .wanted = INT64_MAX};
    if (!prompts)
        filter_default_to_plans(params, invocation);
    for (json_t *record; (record = pages_next(&pages, &error));) {
        if (prompts)
            export_outcome(record);
        else if (!export_item(client, record, &error))
            return complain_of(&error);
    }
    return pages.failed ? complain_of(&error) : EXIT_SUCCESS;
}
