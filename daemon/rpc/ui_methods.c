/* What UIs say. */
#include "methods.h"

#include "message.h"

#include <inttypes.h>

#define NAME_BYTES_MAX 1024

enum call_status method_ui_register(struct call *call) {
    struct planlatch_text name = fields_text(&call->params, "name");
    bool watch = fields_flag(&call->params, "watch") != PLANLATCH_FALSE;
    if (!call->params.ok)
        return CALL_FAILED;
    if (name.length > NAME_BYTES_MAX) {
        planlatch_fail(&call->error, PLANLATCH_ERROR_LIMIT, "name is longer than %d bytes",
                       NAME_BYTES_MAX);
        return CALL_FAILED;
    }
    peer_register(call->peer, name.data ? name : planlatch_text_of("unnamed"), watch);
    json_auto_t *result =
        json_pack("{so}", "clientId", json_sprintf("ui-%" PRIu64, call->peer->client_id));
    if (!watch)
        return call_return_new(call, TAKE(result));

    struct inbox *inbox = call->service->inbox;
    AUTO_FREE struct planlatch_text *records = inbox_pending_records(inbox);
    call->reply =
        message_result_with_records(call->id, result, "plans", records, inbox_pending_count(inbox));
    return CALL_SUCCEEDED;
}

static struct inbox_shown read_shown(struct fields *params) {
    fields_require(params, "requestId");
    return (struct inbox_shown){fields_text(params, "requestId"), fields_text(params, "digest")};
}

enum call_status method_plan_respond(struct call *call) {
    /* A misspelt editedPlan, if ignored, would approve a text that the person had changed. */
    static const char *const known[] = {"requestId", "digest",     "response",
                                        "comments",  "editedPlan", NULL};
    fields_allow_only(&call->params, known);
    struct inbox_answer answer = {
        .shown = read_shown(&call->params),
        .comments = fields_array(&call->params, "comments"),
        .edited_plan = fields_text(&call->params, "editedPlan"),
        .by_name = planlatch_text_of_json(call->peer->name),
        .by_pid = call->peer->connection.pid,
    };
    fields_require(&call->params, "response");
    if (!call->params.ok ||
        !planlatch_response_decode(&answer.response, fields_get(&call->params, "response"),
                                   &call->error))
        return CALL_FAILED;

    AUTO_ITEM struct item item = {0};
    enum inbox_status status =
        inbox_respond(call->service->inbox, &answer, moment_now(), &item, &call->error);
    if (status == INBOX_FAILED)
        return CALL_FAILED;
    json_auto_t *result = json_pack("{sb}", "success", status == INBOX_CHANGED);
    if (!item.record)
        return call_return_new(call, TAKE(result));
    call->reply = message_result_with_record(call->id, result, "plan", item_encoded(&item));
    return CALL_SUCCEEDED;
}

enum call_status method_draft_save(struct call *call) {
    fields_require(&call->params, "baseVersion");
    struct inbox_draft save = {
        .shown = read_shown(&call->params),
        .draft = fields_get(&call->params, "draft"),
        .base_version = fields_integer(&call->params, "baseVersion", 0, INT64_MAX),
        .drop_displaced = fields_flag(&call->params, "dropDisplaced") == PLANLATCH_TRUE,
    };
    if (!call->params.ok)
        return CALL_FAILED;
    return call_return_new(call, inbox_save_draft(call->service->inbox, &save, &call->error));
}

enum call_status method_prompt_mark_seen(struct call *call) {
    fields_require(&call->params, "through");
    int64_t through = fields_integer(&call->params, "through", 0, INT64_MAX);
    if (!call->params.ok)
        return CALL_FAILED;
    return call_return_new(call,
                           inbox_mark_prompts_seen(call->service->inbox, through, &call->error));
}
