/* What UIs say of items. */
#include "methods.h"

#include <inttypes.h>

#define WRITER_BYTES_MAX 64
#define NAME_BYTES_MAX 1024

/* The table of methods has made the check. */
json_t *method_ui_check(struct call *call) {
    (void)call;
    return json_object();
}

json_t *method_ui_register(struct call *call) {
    struct planlatch_text name = fields_text(&call->params, "name");
    bool watch = fields_flag(&call->params, "watch") != PLANLATCH_FALSE;
    enum kind watched = fields_boolean(&call->params, "items") ? KIND_ANY : KIND_PLAN;
    if (name.length > NAME_BYTES_MAX)
        fields_refuse(&call->params, PLANLATCH_ERROR_LIMIT, "name is longer than %d bytes",
                      NAME_BYTES_MAX);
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
    message_add_array(call_set_reply(call, result), watched == KIND_PLAN ? "plans" : "items",
                      items);
    if (watched != KIND_PLAN)
        message_add_array(call->reply, "sessions", sessions);
    return NULL;
}

static struct inbox_shown read_shown(struct call *call) {
    return (struct inbox_shown){method_require_text(call, "requestId"),
                                fields_text(&call->params, "digest"),
                                fields_text(&call->params, "nonce")};
}

json_t *method_answered_by(struct call *call) {
    json_t *by = json_pack("{sO* sI}", "name", call->peer->name, "pid",
                           (json_int_t)call->peer->connection.pid);
    if (!fields_get(&call->params, "by"))
        return by;
    struct fields inner = fields_open_member(&call->params, "by");
    if (fields_words(&inner, "name").length + fields_text(&inner, "receipt").length >
        NAME_BYTES_MAX)
        fields_fail(&inner, "name", "and receipt are longer than 1024 bytes");
    fields_copy_texts(&inner, (const char *[]){"name", "receipt", NULL}, by);
    return by;
}

static json_t *answer(struct call *call, const json_t *given, const char *record_name) {
    json_auto_t *by = method_answered_by(call);
    struct inbox_answer answer = {
        .shown = read_shown(call),
        .among = call->among,
        .answer = given,
        .by = by,
    };
    if (!call->params.ok)
        return NULL;
    AUTO_ITEM struct item item = {0};
    enum inbox_status status =
        inbox_respond(call->service->inbox, &answer, moment_now(), &item, &call->error);
    json_t *result = method_success(status);
    if (!result || !item.record)
        return result;
    /* Also for a second try, whose reply says that the first was taken. */
    if (item_state(&item) == PLANLATCH_STATE_ANSWERED)
        peer_await_sync(call->peer);
    message_add(call_set_reply(call, result), record_name, planlatch_text_of(item_encoded(&item)));
    return NULL;
}

json_t *method_plan_respond(struct call *call) {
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
        return NULL;
    json_auto_t *given = json_copy((json_t *)params->object);
    for (size_t i = 0; i < COUNT_OF(of_call); i++)
        json_object_del(given, of_call[i]);
    return answer(call, given, "plan");
}

json_t *method_item_answer(struct call *call) {
    fields_allow_only(&call->params,
                      (const char *[]){"requestId", "digest", "answer", "nonce", "by", NULL});
    fields_require(&call->params, "answer");
    return answer(call, fields_object(&call->params, "answer"), "item");
}

json_t *method_draft_save(struct call *call) {
    fields_require(&call->params, "baseVersion");
    struct inbox_draft save = {
        .shown = read_shown(call),
        .draft = fields_get(&call->params, "draft"),
        .base = fields_get(&call->params, "base"),
        .base_version = fields_integer(&call->params, "baseVersion", 0, INT64_MAX),
        .writer = fields_text(&call->params, "writer"),
        .serial = fields_integer(&call->params, "serial", 1, INT64_MAX),
        .drop_displaced = fields_boolean(&call->params, "dropDisplaced"),
    };
    if (save.writer.length)
        fields_require(&call->params, "serial");
    if (save.writer.length > WRITER_BYTES_MAX)
        fields_fail(&call->params, "writer", "is longer than 64 bytes");
    return call->params.ok ? inbox_save_draft(call->service->inbox, &save, &call->error) : NULL;
}

json_t *method_draft_get(struct call *call) {
    struct planlatch_text id = method_require_text(call, "requestId");
    return call->params.ok ? items_load_draft(call->database, id, &call->error) : NULL;
}
