#include "methods.h"

#include "daemon/store/history.h"

#include <inttypes.h>

#define NAME_BYTES_MAX 1024

json_t *method_ui_register(struct call *call, struct planlatch_error *error) {
    struct planlatch_text name = fields_text(&call->params, "name");
    bool watch = fields_flag(&call->params, "watch") != PLANLATCH_FALSE;
    if (!call->params.ok)
        return NULL;
    if (name.length > NAME_BYTES_MAX) {
        planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "name is longer than %d bytes",
                       NAME_BYTES_MAX);
        return NULL;
    }
    struct plan_filter pending = {.state = PLANLATCH_STATE_PENDING};
    json_t *plans = NULL;
    if (watch) {
        plans = store_list_plans(call->hub->store, &pending, &(struct page){0}, error);
        if (!plans)
            return NULL;
    }
    peer_register(call->peer, name.data ? name : planlatch_text_of("unnamed"), watch);
    return json_pack("{so so*}", "clientId", json_sprintf("ui-%" PRIu64, call->peer->client_id),
                     "plans", plans);
}

json_t *method_plan_respond(struct call *call, struct planlatch_error *error) {
    /* A misspelt editedPlan, if ignored, would approve a text that the person had changed. */
    static const char *const known[] = {"requestId", "response", "comments", "editedPlan", NULL};
    fields_allow_only(&call->params, known);
    fields_require(&call->params, "requestId");
    fields_require(&call->params, "response");
    struct inbox_answer answer = {
        .request_id = fields_text(&call->params, "requestId"),
        .comments = fields_array(&call->params, "comments"),
        .edited_plan = fields_text(&call->params, "editedPlan"),
        .by_name = planlatch_text_of_json(call->peer->name),
        .by_pid = call->peer->connection.pid,
    };
    if (!call->params.ok ||
        !planlatch_response_decode(&answer.response, fields_get(&call->params, "response"), error))
        return NULL;

    bool success;
    json_t *record;
    if (!inbox_respond(call->hub->inbox, &answer, call->now, &success, &record, error))
        return NULL;
    return json_pack("{sb so*}", "success", success, "plan", record);
}
