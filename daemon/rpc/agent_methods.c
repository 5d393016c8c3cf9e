#include "methods.h"

#include "daemon/store/prompts.h"

json_t *method_plan_request(struct call *call, struct planlatch_error *error) {
    if (!call->id)
        return NULL; /* nobody could get the answer */
    struct planlatch_request request;
    bool eof_is_hangup = fields_flag(&call->params, "eofIsHangup") == PLANLATCH_TRUE;
    if (!call->params.ok || !planlatch_request_decode(&request, call->params.object, error))
        return NULL;

    char id[PLANLATCH_ID_SIZE];
    if (!request.request_id.data) {
        if (!planlatch_id_generate(id, error))
            return NULL;
        request.request_id = planlatch_text_of(id);
    }
    call->peer->connection.eof_is_hangup |= eof_is_hangup;
    call->waits = peer_wait(call->peer, call->id, &request, call->now, error);
    return NULL;
}

json_t *method_plan_cancel(struct call *call, struct planlatch_error *error) {
    struct inbox_target target = {
        .request_id = fields_text(&call->params, "requestId"),
        .agent = fields_text(&call->params, "agent"),
        .session_id = fields_text(&call->params, "sessionId"),
        .via = call->peer->door->via,
    };
    if (!target.request_id.data && !target.session_id.data)
        fields_fail(&call->params, "requestId", "or sessionId is required");
    const json_t *elsewhere = fields_get(&call->params, "answeredElsewhere");
    struct planlatch_response response;
    if (!call->params.ok ||
        (elsewhere && !planlatch_response_decode_lenient(&response, elsewhere, error)))
        return NULL;

    bool success;
    if (!inbox_cancel(call->hub->inbox, &target, elsewhere ? &response : NULL, call->now, &success,
                      error))
        return NULL;
    return json_pack("{sb}", "success", success);
}

json_t *method_plan_confirm(struct call *call, struct planlatch_error *error) {
    fields_require(&call->params, "requestId");
    fields_require(&call->params, "applied");
    struct inbox_target target = {.request_id = fields_text(&call->params, "requestId"),
                                  .via = call->peer->door->via};
    bool applied = fields_flag(&call->params, "applied") == PLANLATCH_TRUE;
    struct planlatch_text reason = fields_text(&call->params, "reason");

    bool success;
    if (!call->params.ok ||
        !inbox_confirm(call->hub->inbox, &target, applied, reason, &success, error))
        return NULL;
    return json_pack("{sb}", "success", success);
}

json_t *method_prompt_report(struct call *call, struct planlatch_error *error) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, call->params.object, error))
        return NULL;
    bool is_new;
    json_t *record = store_add_prompt(call->hub->store, &report, call->peer->door->via, call->now,
                                      &is_new, error);
    if (record && is_new)
        hub_notify(call->hub, "prompt.outcome", record);
    return record;
}

json_t *method_daemon_status(struct call *call, struct planlatch_error *error) {
    (void)error;
    return json_pack("{ss si sI sI}", "version", PLANLATCH_VERSION, "protocol", PLANLATCH_PROTOCOL,
                     "pending", (json_int_t)inbox_pending_count(call->hub->inbox), "uiClients",
                     (json_int_t)call->hub->ui_count);
}
