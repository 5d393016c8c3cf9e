/* Reading one thing. */
#include "methods.h"

#include "daemon/store/drafts.h"
#include "daemon/store/prefixes.h"
#include "message.h"

static struct planlatch_text require_text(struct fields *params, const char *name) {
    fields_require(params, name);
    return fields_text(params, name);
}

static enum call_status get_stored(struct call *call) {
    struct planlatch_text id = fields_text(&call->params, "requestId");
    return call_return_new(call, items_load_whole(call->database, id, call->among, &call->error));
}

static void recall_if_damaged(struct call *call) {
    if (call->status == CALL_FAILED && call->error.code == PLANLATCH_ERROR_NOT_FOUND)
        inbox_recall_damaged(call->service->inbox, fields_text(&call->params, "requestId"),
                             moment_now());
}

enum call_status method_get(struct call *call) {
    struct planlatch_text id = require_text(&call->params, "requestId");
    if (!call->params.ok)
        return CALL_FAILED;
    enum kind kind;
    struct planlatch_text record = inbox_pending_record(call->service->inbox, id, &kind);
    if (record.data && kind == KIND_PLAN)
        call->after_read = recall_if_damaged;
    /* Only the table has a preview, and only the store has a plan's text. */
    if (!record.data || kind == KIND_PLAN || call->among == KIND_PLAN)
        return call_continue_on_reader(call, get_stored);
    call->reply = message_result_text(call->id, record);
    return CALL_SUCCEEDED;
}

enum call_status method_draft_get(struct call *call) {
    struct planlatch_text id = require_text(&call->params, "requestId");
    if (!call->params.ok)
        return CALL_FAILED;
    return call_return_new(call, drafts_load(call->database, id, &call->error));
}

enum call_status method_resolve(struct call *call) {
    struct planlatch_text prefix = require_text(&call->params, "prefix");
    bool to_answer = fields_flag(&call->params, "toAnswer") == PLANLATCH_TRUE;
    if (!call->params.ok)
        return CALL_FAILED;
    json_t *id = prefix_resolve(call->database, prefix, call->among, to_answer, &call->error);
    return id ? call_return_new(call, json_pack("{so}", "requestId", id)) : CALL_FAILED;
}
