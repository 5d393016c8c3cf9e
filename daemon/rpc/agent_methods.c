/* What agents say. */
#include "methods.h"

static enum call_status return_success(struct call *call, enum inbox_status status) {
    if (status == INBOX_FAILED)
        return CALL_FAILED;
    return call_return_new(call, json_pack("{sb}", "success", status == INBOX_CHANGED));
}

enum call_status method_plan_request(struct call *call) {
    if (!call->id)
        return CALL_SILENT; /* nobody could get the answer */
    bool eof_is_hangup = fields_flag(&call->params, "eofIsHangup") == PLANLATCH_TRUE;
    if (!call->params.ok || !peer_wait(call->peer, call->id, call->params.object, &call->error))
        return CALL_FAILED;
    call->peer->connection.eof_is_hangup |= eof_is_hangup;
    return CALL_SILENT;
}

enum call_status method_plan_cancel(struct call *call) {
    struct inbox_target target = {
        .id = fields_text(&call->params, "requestId"),
        .session = {.agent = fields_text(&call->params, "agent"),
                    .host = fields_text(&call->params, "host"),
                    .session_id = fields_text(&call->params, "sessionId"),
                    .subagent_id = fields_text(&call->params, "subagentId"),
                    .via = call->peer->socket->via},
    };
    if (!target.id.data && !target.session.session_id.data)
        fields_fail(&call->params, "requestId", "or sessionId is required");
    if (!call->params.ok)
        return CALL_FAILED;
    const json_t *elsewhere = fields_get(&call->params, "answeredElsewhere");
    struct planlatch_response response;
    if (elsewhere && !planlatch_response_decode_lenient(&response, elsewhere, &call->error))
        return CALL_FAILED;
    return return_success(call,
                          inbox_cancel(call->service->inbox, &target, elsewhere ? &response : NULL,
                                       moment_now(), &call->error));
}

enum call_status method_plan_confirm(struct call *call) {
    fields_require(&call->params, "requestId");
    fields_require(&call->params, "applied");
    struct inbox_target target = {.id = fields_text(&call->params, "requestId"),
                                  .session.via = call->peer->socket->via};
    bool applied = fields_flag(&call->params, "applied") == PLANLATCH_TRUE;
    struct planlatch_text reason = fields_text(&call->params, "reason");
    if (!call->params.ok)
        return CALL_FAILED;
    return return_success(
        call, inbox_confirm(call->service->inbox, &target, applied, reason, &call->error));
}

enum call_status method_prompt_report(struct call *call) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, call->params.object, &call->error))
        return CALL_FAILED;
    return call_return_new(call, inbox_report_prompt(call->service->inbox, &report,
                                                     call->peer->socket->via, moment_now(),
                                                     &call->error));
}

enum call_status method_daemon_status(struct call *call) {
    const struct service *service = call->service;
    return call_return_new(call, json_pack("{ss si sI sI}", "version", PLANLATCH_VERSION,
                                           "protocol", PLANLATCH_PROTOCOL, "pending",
                                           (json_int_t)inbox_pending_count(service->inbox),
                                           "uiClients", (json_int_t)service->ui_count));
}
