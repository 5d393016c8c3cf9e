/* What agents say. */
#include "methods.h"

static enum call_status return_success(struct call *call, enum inbox_status status) {
    if (status == INBOX_FAILED)
        return CALL_FAILED;
    return call_return_new(call, json_pack("{sb}", "success", status == INBOX_CHANGED));
}

static enum kind read_kind(struct call *call) {
    if (call->among == KIND_PLAN)
        return KIND_PLAN;
    enum kind kind = kind_named(fields_text(&call->params, "kind"));
    if (kind == KIND_ANY)
        fields_fail(&call->params, "kind", "must be plan, question or permission");
    return kind;
}

enum call_status method_ask(struct call *call) {
    if (!call->id)
        return CALL_SILENT; /* nobody could get the answer */
    enum kind kind = read_kind(call);
    bool eof_is_hangup = fields_flag(&call->params, "eofIsHangup") == PLANLATCH_TRUE;
    if (!call->params.ok ||
        !peer_wait(call->peer, call->id, call->among, kind, call->params.object, &call->error))
        return CALL_FAILED;
    call->peer->connection.eof_is_hangup |= eof_is_hangup;
    return CALL_SILENT;
}

enum call_status method_cancel(struct call *call) {
    struct inbox_target target = {
        .id = fields_text(&call->params, "requestId"),
        .session = {.agent = fields_text(&call->params, "agent"),
                    .host = fields_text(&call->params, "host"),
                    .session_id = fields_text(&call->params, "sessionId"),
                    .subagent_id = fields_text(&call->params, "subagentId"),
                    .via = call->peer->socket->via},
        .among = call->among,
    };
    json_auto_t *by = fields_get(&call->params, "by") ? method_answered_by(call) : NULL;
    struct inbox_withdrawal withdrawal = {
        .by = by,
        .answered_elsewhere = fields_object(&call->params, "answeredElsewhere"),
        .is_handed_back = fields_flag(&call->params, "handedBack") == PLANLATCH_TRUE,
    };
    if (!target.id.data && !target.session.session_id.data)
        fields_fail(&call->params, "requestId", "or sessionId is required");
    if (!call->params.ok)
        return CALL_FAILED;
    /* The inbox checks it only for an item that is open, and a bad call is an error for any. */
    if (call->among == KIND_PLAN && withdrawal.answered_elsewhere &&
        !planlatch_response_decode_lenient(&(struct planlatch_response){0},
                                           withdrawal.answered_elsewhere, &call->error))
        return CALL_FAILED;
    return return_success(
        call, inbox_cancel(call->service->inbox, &target, &withdrawal, moment_now(), &call->error));
}

enum call_status method_confirm(struct call *call) {
    fields_require(&call->params, "requestId");
    fields_require(&call->params, "applied");
    struct inbox_target target = {.id = fields_text(&call->params, "requestId"),
                                  .session.via = call->peer->socket->via,
                                  .among = call->among};
    bool applied = fields_flag(&call->params, "applied") == PLANLATCH_TRUE;
    struct planlatch_text reason = fields_text(&call->params, "reason");
    if (!call->params.ok)
        return CALL_FAILED;
    return return_success(
        call, inbox_confirm(call->service->inbox, &target, applied, reason, &call->error));
}

enum call_status method_item_mark(struct call *call) {
    fields_require(&call->params, "requestId");
    fields_require(&call->params, "unreachable");
    struct planlatch_text id = fields_text(&call->params, "requestId");
    bool unreachable = fields_flag(&call->params, "unreachable") == PLANLATCH_TRUE;
    if (!call->params.ok)
        return CALL_FAILED;
    return return_success(
        call, inbox_set_unreachable(call->service->inbox, id, unreachable, &call->error));
}

enum call_status method_prompt_report(struct call *call) {
    return call_return_new(call, inbox_report_prompt(call->service->inbox, call->params.object,
                                                     call->peer->socket->via, moment_now(),
                                                     &call->error));
}

enum call_status method_daemon_status(struct call *call) {
    const struct service *service = call->service;
    return call_return_new(call,
                           json_pack("{ss si sI sI sI}", "version", PLANLATCH_VERSION, "protocol",
                                     PLANLATCH_PROTOCOL, "pending",
                                     (json_int_t)inbox_pending_count(service->inbox, KIND_PLAN),
                                     "waiting", (json_int_t)inbox_waiting_count(service->inbox),
                                     "uiClients", (json_int_t)service->ui_count));
}
