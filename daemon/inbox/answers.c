/* What a person or an agent then says of an item. */
#include "inbox.h"
#include "transitions.h"

#include "kept.h"
#include "kinds/kinds.h"
#include "proto/items/members.h"

static json_t *success(bool has_changed) {
    return json_pack("{sb}", "success", has_changed);
}

/* An item by its id or, when that is absent, the open plan of the session that the params name. It
 * finds nothing where the caller may not touch the item, and fails if the params are bad. */
static bool load_target(struct inbox *inbox, const struct inbox_call *call, struct item *item) {
    struct planlatch_text id = fields_text(call->params, "requestId");
    if (!call->params->ok)
        return false;
    if (!id.data)
        return items_load_open_plan(inbox->database, call->params->object, call->via, item);
    if (!inbox_load(inbox, id, item))
        return false;
    if (!inbox_may_touch(call->via, item) || !kind_is_among(item_kind(item), call->among))
        item_deinit(item);
    return true;
}

/* A record's `answeredBy`: the params' `by`, else the name that the caller gave. */
static json_t *answered_by(const struct inbox_call *call) {
    json_t *by =
        json_pack("{sO* sI}", "name", call->caller_name, "pid", (json_int_t)call->caller_pid);
    if (!fields_get(call->params, "by"))
        return by;
    struct fields given = fields_open_member(call->params, "by");
    if (fields_words(&given, "name").length + fields_text(&given, "receipt").length >
        INBOX_NAME_BYTES_MAX)
        fields_fail(&given, "name", "and receipt are longer than 1024 bytes");
    fields_copy_texts(&given, (const char *[]){"name", "receipt", NULL}, by);
    return by;
}

/* item.answer has it as `answer`, and plan.respond has its members among the params. */
static json_t *read_answer(const struct inbox_call *call) {
    struct fields *params = call->params;
    if (call->among != KIND_PLAN) {
        fields_allow_only(params, (const char *[]){"requestId", "digest", "nonce", "by", "answer",
                                                   "dryRun", NULL});
        fields_require(params, "answer");
        return json_incref(fields_object(params, "answer"));
    }
    fields_allow_only(params, (const char *[]){"requestId", "digest", "nonce", "by", "response",
                                               "comments", "editedPlan", "keepMode", NULL});
    /* A bad call is an error even for a plan that has ended, whose rules would not check it. */
    fields_text(params, "editedPlan");
    fields_require(params, "response");
    params->ok =
        params->ok && planlatch_response_decode(&(struct planlatch_response){0},
                                                fields_get(params, "response"), params->error);
    return json_pack("{sO* sO* sO* sO*}", "response", fields_get(params, "response"), "comments",
                     fields_array(params, "comments"), "editedPlan",
                     fields_get(params, "editedPlan"), "keepMode", fields_get(params, "keepMode"));
}

json_t *inbox_answer(struct inbox *inbox, const struct inbox_call *call) {
    struct planlatch_text id = inbox_read_shown(call->params);
    json_auto_t *answer = read_answer(call);
    json_auto_t *by = answered_by(call);
    bool is_dry_run = fields_boolean(call->params, "dryRun");
    AUTO_ITEM struct item item = {0};
    if (!load_target(inbox, call, &item) ||
        (item.record && !inbox_check_shown(&item, call->params)))
        return NULL;

    const struct pending *pending = item.record ? pending_find(&inbox->pending, id) : NULL;
    bool is_in_time = pending && pending_is_open(pending, call->now);
    if (is_in_time) {
        if (!kinds_take_answer(inbox->database, &item, answer))
            return NULL;
        if (is_dry_run)
            return json_pack("{sb sO*}", "success", true, "answer",
                             json_object_get(item.record, "answer"));
        item_set_new(&item, "answeredBy", TAKE(by));
        item_set_new(&item, "delivered", json_false());
        item_set_state(&item, PLANLATCH_STATE_ANSWERED, call->now.wall);
    } else if (pending) {
        item_deinit(&item);
        item = pending_overdue_item(pending, call->now);
    }
    const json_t *edit = json_object_get(answer, "editedPlan");
    if (pending && !inbox_end(inbox, &item, item_state(&item),
                              is_in_time && json_is_string(edit) ? edit : NULL, call->now))
        return NULL;
    if (is_in_time)
        kept_await_collection(inbox, &item, call->now);
    return json_pack("{sb sO*}", "success", is_in_time, call->among == KIND_PLAN ? "plan" : "item",
                     item.record);
}

static const json_t *read_withdrawal(const struct inbox_call *call) {
    struct fields *params = call->params;
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_NAMES_SESSION, &i));)
        fields_text(params, name);
    fields_text(params, "subagentId");
    if (!fields_get(params, "requestId") && !fields_get(params, "sessionId"))
        fields_fail(params, "requestId", "or sessionId is required");
    /* The rules check this only for an item that is open, and a bad call is an error for any. */
    const json_t *elsewhere = fields_object(params, "answeredElsewhere");
    if (params->ok && elsewhere && call->among == KIND_PLAN)
        params->ok = planlatch_response_decode_lenient(&(struct planlatch_response){0}, elsewhere,
                                                       params->error);
    /* Session ids are no secret, so on the agent socket one cannot put an approval in history. */
    return fields_get(params, "requestId") || call->via == PLANLATCH_VIA_CONTROL ? elsewhere : NULL;
}

json_t *inbox_cancel(struct inbox *inbox, const struct inbox_call *call) {
    const json_t *elsewhere = read_withdrawal(call);
    json_auto_t *by = fields_get(call->params, "by") ? answered_by(call) : NULL;
    bool is_handed_back = fields_boolean(call->params, "handedBack");
    AUTO_ITEM struct item item = {0};
    if (!load_target(inbox, call, &item))
        return NULL;
    enum planlatch_state state = item_state(&item);
    if (state != PLANLATCH_STATE_PENDING && state != PLANLATCH_STATE_ABANDONED)
        return success(false);

    if (elsewhere) {
        if (!kinds_take_answer_elsewhere(&item, elsewhere, call->params->error))
            return NULL;
        item_set_new(&item, "answeredBy", TAKE(by));
    }
    if (is_handed_back && call->via == PLANLATCH_VIA_CONTROL)
        item_set_new(&item, "handedBack", json_true());
    if (inbox_end(inbox, &item, PLANLATCH_STATE_CANCELLED, NULL, call->now))
        return success(true);

    /* A hand-back must free its agent, and a withdrawn item must take no answer. */
    struct pending *pending = pending_find(&inbox->pending, item_id(&item));
    if (!pending)
        return NULL;
    inbox_end_at_next_tick(inbox, pending, &item, call->now);
    inbox_release_unstored(inbox, pending, call->now);
    return success(true);
}

json_t *inbox_confirm(struct inbox *inbox, const struct inbox_call *call) {
    fields_require(call->params, "requestId");
    fields_require(call->params, "applied");
    bool applied = fields_boolean(call->params, "applied");
    struct planlatch_text reason = fields_text(call->params, "reason");
    AUTO_ITEM struct item item = {0};
    if (!load_target(inbox, call, &item))
        return NULL;
    /* The other daemon hands an answer over first, and only later hears if it failed. */
    const json_t *earlier = json_object_get(item.record, "applied");
    bool corrects = item_is_imported(&item) && json_is_true(earlier) && !applied;
    /* A crash may have kept a delivery from being recorded, and the agent knows better. */
    bool was_collected = fields_is_true(item.record, "uncollected");
    if (item_state(&item) != PLANLATCH_STATE_ANSWERED || (earlier && !corrects && !was_collected))
        return success(false);
    item_set_new(&item, "uncollected", NULL);
    if (fields_is_true(item.record, "keep"))
        item_set_new(&item, "delivered", json_true());
    if (item_is_imported(&item) && !corrects)
        item_set_new(&item, "delivered", applied ? json_true() : NULL);
    item_set_new(&item, "applied", json_boolean(applied));
    item_set_new(&item, "appliedReason", planlatch_text_encode(reason));
    if (!items_update(inbox->database, &item, NULL))
        return NULL;
    inbox_announce_item(inbox, INBOX_UPDATED, &item, NULL);
    return success(true);
}

json_t *inbox_mark(struct inbox *inbox, const struct inbox_call *call) {
    fields_require(call->params, "requestId");
    fields_require(call->params, "unreachable");
    struct pending *pending = pending_find(&inbox->pending, fields_text(call->params, "requestId"));
    bool unreachable = fields_boolean(call->params, "unreachable");
    if (!call->params->ok || !pending)
        return call->params->ok ? success(false) : NULL;
    AUTO_ITEM struct item item = pending_item(pending);
    if (fields_is_true(item.record, "unreachable") == unreachable)
        return success(true);
    item_set_new(&item, "unreachable", unreachable ? json_true() : NULL);
    return inbox_change_pending(inbox, pending, &item) ? success(true) : NULL;
}
