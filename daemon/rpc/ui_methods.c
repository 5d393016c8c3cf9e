/* What UIs say. */
#include "methods.h"

#include "message.h"

#include <inttypes.h>

#define WRITER_BYTES_MAX 64
#define NAME_BYTES_MAX 1024

enum call_status method_ui_register(struct call *call) {
    struct planlatch_text name = fields_text(&call->params, "name");
    bool watch = fields_flag(&call->params, "watch") != PLANLATCH_FALSE;
    enum kind watched =
        fields_flag(&call->params, "items") == PLANLATCH_TRUE ? KIND_ANY : KIND_PLAN;
    if (!call->params.ok)
        return CALL_FAILED;
    if (name.length > NAME_BYTES_MAX) {
        planlatch_fail(&call->error, PLANLATCH_ERROR_LIMIT, "name is longer than %d bytes",
                       NAME_BYTES_MAX);
        return CALL_FAILED;
    }
    struct inbox *inbox = call->service->inbox;
    sessions_end_silent(inbox_sessions(inbox), moment_now());
    peer_register(call->peer, name.data ? name : planlatch_text_of("unnamed"), watch, watched);
    json_auto_t *result =
        json_pack("{so}", "clientId", json_sprintf("ui-%" PRIu64, call->peer->client_id));
    if (!watch)
        return call_return_new(call, TAKE(result));

    size_t session_count;
    AUTO_FREE struct planlatch_text *items = inbox_pending_records(inbox, watched);
    AUTO_FREE struct planlatch_text *sessions =
        sessions_records(inbox_sessions(inbox), &session_count);
    struct message_member members[] = {
        {watched == KIND_PLAN ? "plans" : "items", items, inbox_pending_count(inbox, watched),
         true},
        {"sessions", sessions, session_count, true},
    };
    call->reply = message_result_with(call->id, result, members, watched == KIND_PLAN ? 1 : 2);
    return CALL_SUCCEEDED;
}

static struct inbox_shown read_shown(struct fields *params) {
    fields_require(params, "requestId");
    return (struct inbox_shown){fields_text(params, "requestId"), fields_text(params, "digest"),
                                fields_text(params, "nonce")};
}

json_t *method_answered_by(struct call *call) {
    json_t *by = json_pack("{sO* sI}", "name", call->peer->name, "pid",
                           (json_int_t)call->peer->connection.pid);
    const json_t *given = fields_object(&call->params, "by");
    if (!given || !call->params.ok)
        return by;
    struct fields inner = fields_open(given, "by", &call->error);
    if (fields_words(&inner, "name").length + fields_text(&inner, "receipt").length >
        NAME_BYTES_MAX)
        fields_fail(&inner, "name", "and receipt are longer than 1024 bytes");
    fields_copy_texts(&inner, (const char *[]){"name", "receipt", NULL}, by);
    call->params.ok = inner.ok;
    return by;
}

static enum call_status answer(struct call *call, const json_t *given, const char *record_name) {
    json_auto_t *by = method_answered_by(call);
    struct inbox_answer answer = {
        .shown = read_shown(&call->params),
        .among = call->among,
        .answer = given,
        .by = by,
    };
    if (!call->params.ok)
        return CALL_FAILED;
    AUTO_ITEM struct item item = {0};
    enum inbox_status status =
        inbox_respond(call->service->inbox, &answer, moment_now(), &item, &call->error);
    if (status == INBOX_FAILED)
        return CALL_FAILED;
    /* Also for a second try, whose reply says that the first was taken. */
    if (item_state(&item) == PLANLATCH_STATE_ANSWERED)
        peer_await_sync(call->peer);
    json_auto_t *result = json_pack("{sb}", "success", status == INBOX_CHANGED);
    if (!item.record)
        return call_return_new(call, TAKE(result));
    struct planlatch_text record = item_encoded(&item);
    call->reply = message_result_with(call->id, result,
                                      &(struct message_member){record_name, &record, 1, false}, 1);
    return CALL_SUCCEEDED;
}

enum call_status method_plan_respond(struct call *call) {
    static const char *const of_call[] = {"requestId", "digest", "nonce", "by"};
    struct fields *params = &call->params;
    fields_allow_only(params, (const char *[]){"requestId", "digest", "response", "comments",
                                               "editedPlan", "keepMode", "nonce", "by", NULL});
    /* A bad call is an error even for a plan that has ended, which the inbox would not check. */
    fields_array(params, "comments");
    fields_text(params, "editedPlan");
    fields_require(params, "requestId");
    fields_require(params, "response");
    if (!params->ok || !planlatch_response_decode(&(struct planlatch_response){0},
                                                  fields_get(params, "response"), &call->error))
        return CALL_FAILED;
    json_auto_t *given = json_copy((json_t *)params->object);
    for (size_t i = 0; i < COUNT_OF(of_call); i++)
        json_object_del(given, of_call[i]);
    return answer(call, given, "plan");
}

enum call_status method_item_answer(struct call *call) {
    fields_allow_only(&call->params,
                      (const char *[]){"requestId", "digest", "answer", "nonce", "by", NULL});
    fields_require(&call->params, "answer");
    return answer(call, fields_object(&call->params, "answer"), "item");
}

enum call_status method_draft_save(struct call *call) {
    fields_require(&call->params, "baseVersion");
    struct inbox_draft save = {
        .shown = read_shown(&call->params),
        .draft = fields_get(&call->params, "draft"),
        .base = fields_get(&call->params, "base"),
        .base_version = fields_integer(&call->params, "baseVersion", 0, INT64_MAX),
        .writer = fields_text(&call->params, "writer"),
        .serial = fields_integer(&call->params, "serial", 1, INT64_MAX),
        .drop_displaced = fields_flag(&call->params, "dropDisplaced") == PLANLATCH_TRUE,
    };
    if (save.writer.length)
        fields_require(&call->params, "serial");
    if (save.writer.length > WRITER_BYTES_MAX)
        fields_fail(&call->params, "writer", "is longer than 64 bytes");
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
