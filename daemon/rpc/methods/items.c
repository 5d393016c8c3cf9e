/* Asking, watching and answering. */
#include "methods.h"

#include <inttypes.h>

json_t *method_ask(struct call *call) {
    if (!call->id)
        return NULL; /* nobody could get the answer */
    bool eof_is_hangup = fields_boolean(&call->params, "eofIsHangup");
    struct inbox_call asked = call_for_inbox(call);
    if (peer_wait(call->peer, call->id, &asked)) {
        call->peer->connection.eof_is_hangup |= eof_is_hangup;
        free(TAKE(call->id)); /* the reply comes when the item ends */
    }
    return NULL;
}

/* The table of methods has made the check. */
json_t *method_ui_check(struct call *call) {
    (void)call;
    return json_object();
}

json_t *method_ui_register(struct call *call) {
    struct planlatch_text name = fields_text(&call->params, "name");
    bool watch = fields_flag(&call->params, "watch") != PLANLATCH_FALSE;
    bool has_turns = fields_boolean(&call->params, "turns") ||
                     fields_is(call->params.object, "kind", kind_name(KIND_TURN));
    bool has_items = fields_boolean(&call->params, "items") || has_turns;
    struct kind_filter watched = {has_items ? KIND_ANY : KIND_PLAN, has_turns};
    if (name.length > INBOX_NAME_BYTES_MAX)
        fields_refuse(&call->params, PLANLATCH_ERROR_LIMIT, "name is longer than %d bytes",
                      INBOX_NAME_BYTES_MAX);
    if (!call->params.ok)
        return NULL;
    struct inbox *inbox = call->service->inbox;
    sessions_end_silent(&inbox->sessions, moment_now());
    peer_register(call->peer, name.data ? name : planlatch_text_of("unnamed"), watch, watched);
    json_t *result =
        json_pack("{so}", "clientId", json_sprintf("ui-%" PRIu64, call->peer->client_id));
    if (!watch)
        return result;

    AUTO_FREE const char **items = pending_records(&inbox->pending, watched);
    AUTO_FREE const char **sessions = sessions_records(&inbox->sessions);
    message_add_array(call_set_reply(call, result), has_items ? "items" : "plans", items);
    if (has_items)
        message_add_array(call->reply, "sessions", sessions);
    return NULL;
}

json_t *method_answer(struct call *call) {
    struct inbox_call asked = call_for_inbox(call);
    json_t *result = inbox_answer(call->service->inbox, &asked);
    /* Also for a second try, whose reply says that the first was taken. */
    if (fields_is(json_object_get(result, call->among == KIND_PLAN ? "plan" : "item"), "state",
                  "answered"))
        peer_await_sync(call->peer);
    return result;
}
