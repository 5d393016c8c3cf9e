/* What agents say of their items. */
#include "methods.h"

#include "proto/items/members.h"

json_t *method_ask(struct call *call) {
    if (!call->id)
        return NULL; /* nobody could get the answer */
    enum kind kind = method_read_kind(call, false);
    bool eof_is_hangup = fields_boolean(&call->params, "eofIsHangup");
    if (call->params.ok &&
        peer_wait(call->peer, call->id, call->among, kind, call->params.object, &call->error)) {
        call->peer->connection.eof_is_hangup |= eof_is_hangup;
        free(TAKE(call->id)); /* the reply comes when the item ends */
    }
    return NULL;
}

static struct inbox_target target_of(const struct call *call, struct planlatch_text id) {
    return (struct inbox_target){id, call->params.object, call->peer->socket->via, call->among};
}

json_t *method_cancel(struct call *call) {
    struct inbox_target target = target_of(call, fields_text(&call->params, "requestId"));
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_NAMES_SESSION, &i));)
        fields_text(&call->params, name);
    fields_text(&call->params, "subagentId");
    json_auto_t *by = fields_get(&call->params, "by") ? method_answered_by(call) : NULL;
    struct inbox_withdrawal withdrawal = {
        .by = by,
        .answered_elsewhere = fields_object(&call->params, "answeredElsewhere"),
        .is_handed_back = fields_boolean(&call->params, "handedBack"),
    };
    if (!target.id.data && !fields_get(&call->params, "sessionId"))
        fields_fail(&call->params, "requestId", "or sessionId is required");
    if (!call->params.ok)
        return NULL;
    /* The inbox checks that answer only for an open item, and a bad call is an error for any. */
    if (call->among == KIND_PLAN && withdrawal.answered_elsewhere &&
        !planlatch_response_decode_lenient(&(struct planlatch_response){0},
                                           withdrawal.answered_elsewhere, &call->error))
        return NULL;
    return method_success(
        inbox_cancel(call->service->inbox, &target, &withdrawal, moment_now(), &call->error));
}

json_t *method_confirm(struct call *call) {
    struct inbox_target target = target_of(call, method_require_text(call, "requestId"));
    fields_require(&call->params, "applied");
    bool applied = fields_boolean(&call->params, "applied");
    struct planlatch_text reason = fields_text(&call->params, "reason");
    if (!call->params.ok)
        return NULL;
    return method_success(
        inbox_confirm(call->service->inbox, &target, applied, reason, &call->error));
}

json_t *method_item_mark(struct call *call) {
    struct planlatch_text id = method_require_text(call, "requestId");
    fields_require(&call->params, "unreachable");
    bool unreachable = fields_boolean(&call->params, "unreachable");
    if (!call->params.ok)
        return NULL;
    return method_success(
        inbox_set_unreachable(call->service->inbox, id, unreachable, &call->error));
}
