/* How an item becomes pending: new, sent again, or revived. */
#include "inbox.h"
#include "transitions.h"

#include "daemon/inbox/kinds/kinds.h"
#include "hand_over.h"
#include "kept.h"
#include "origin.h"
#include "proto/items/digest.h"
#include "proto/items/ids.h"
#include "proto/items/summary.h"

#define NONCE_LENGTH 32

/* One call of plan.request or item.ask. */
struct request {
    struct item *sent;
    const json_t *content;
    struct waiter *waiter;
    struct moment now;
    struct planlatch_error *error;
};

static void start_waiting(struct inbox *inbox, struct item *item, const struct request *request) {
    struct pending *pending = pending_add(&inbox->pending, item, request->now);
    pending_join(pending, request->waiter);
    inbox_schedule(inbox, pending_due(pending));
    inbox_announce_item(inbox, INBOX_REQUESTED, item, request->content);
    inbox_tell_session(inbox, pending, item, request->now);
}

static bool load_latest_revision(struct inbox *inbox, const struct item *item,
                                 struct item *latest) {
    if (!item_text(item, "sessionId").length || !rules_of(item_kind(item))->supersedes)
        return true;
    return items_load_latest(inbox->database, item, latest);
}

/* An approved plan is done with. What follows it under another title is the session's next task. */
static bool starts_afresh(const struct item *item, const struct item *previous) {
    const json_t *record = previous->record, *answer = json_object_get(record, "response");
    return fields_is_true(answer ? answer : json_object_get(record, "answeredElsewhere"),
                          "approved") &&
           !json_is_false(json_object_get(record, "applied")) &&
           !planlatch_text_equal(summary_title(item->record), summary_title(record));
}

/* Each spell of waiting has its own nonce, so that an answer to one cannot be used for the next. */
static bool make_pending(struct item *item, struct planlatch_error *error) {
    char nonce[NONCE_LENGTH + 1];
    if (!id_fill_random(nonce, sizeof nonce, error))
        return false;
    item_set_state(item, PLANLATCH_STATE_PENDING, 0);
    item_set_new(item, "nonce", json_string_nocheck(nonce));
    return true;
}

static void number_revision(struct item *item, const struct item *previous) {
    bool is_revision = previous->record && !starts_afresh(item, previous);
    json_int_t earlier = is_revision ? fields_peek_integer(previous->record, "revision") : 0;
    item_set_new(item, "revision", json_integer(earlier + 1));
    if (is_revision)
        item_set_new(item, "previousRequestId", planlatch_text_encode(item_id(previous)));
}

static bool add(struct inbox *inbox, const struct request *request) {
    struct item *item = request->sent;
    struct planlatch_text content = planlatch_text_of_json(request->content);
    item->content_length = content.length;
    item->seq = inbox->last_seq + 1;
    if (!make_pending(item, request->error))
        return false;
    item_set_new(item, "via", json_string(planlatch_via_name(item->via)));
    item_set_new(item, "createdAt", origin_created_at(item->record, request->now));
    item_set_new(item, "digest", digest_of(item->record, content));

    AUTO_ITEM struct item previous = {0};
    json_auto_t *draft = NULL;
    if (!load_latest_revision(inbox, item, &previous) ||
        !hand_over_take(inbox->database, item, &previous, &draft))
        return false;
    if (rules_of(item_kind(item))->long_text)
        number_revision(item, &previous);

    const struct pending *superseded = pending_find(&inbox->pending, item_id(&previous));
    if (!pending_has_room(&inbox->pending, item, superseded, request->error))
        return false;
    if (superseded)
        item_set_state(&previous, PLANLATCH_STATE_SUPERSEDED, request->now.wall);
    if (!items_add(inbox->database, item, content,
                   previous.record && (superseded || draft || previous.is_dropped) ? &previous
                                                                                   : NULL,
                   draft))
        return false;
    inbox->last_seq = item->seq;
    if (superseded)
        inbox_publish_ending(inbox, &previous, NULL, request->now);
    start_waiting(inbox, item, request);
    return true;
}

/* For an id that the store has no item of. */
static bool add_unless_dropped(struct inbox *inbox, const struct request *request) {
    struct item *item = request->sent;
    enum planlatch_state state = PLANLATCH_STATE_NONE;
    if (rules_of(item_kind(item))->is_history &&
        !items_load_dropped_state(inbox->database, item_id(item), &state))
        return false;
    if (!state)
        return add(inbox, request);
    item_set_state(item, state, request->now.wall);
    if (state == PLANLATCH_STATE_ANSWERED)
        item_set_new(item, "answer", json_pack("{sb}", "dismissed", true));
    json_auto_t *result = kinds_result(item, NULL);
    inbox->listener.deliver(request->waiter, result);
    return true;
}

static const char *changed_member(const struct item *known, const struct request *request) {
    if (item_kind(known) != item_kind(request->sent))
        return "kind";
    if (!item_matches_digest(known, planlatch_text_of_json(request->content)))
        return "planContent";
    return digest_changed_member(known->record, request->sent->record);
}

/* Leaves the item pending with its new waiter, or ended for good. */
static bool revive(struct inbox *inbox, struct item *item, const struct request *request) {
    AUTO_ITEM struct item latest = {0};
    if (!load_latest_revision(inbox, item, &latest))
        return false;
    if (latest.record && latest.seq > item->seq)
        return inbox_end(inbox, item, PLANLATCH_STATE_SUPERSEDED, NULL, request->now);
    if (request->now.steady >= pending_expiry_of(item, request->now))
        return inbox_end(inbox, item, PLANLATCH_STATE_EXPIRED, NULL, request->now);

    if (!make_pending(item, request->error) ||
        !pending_has_room(&inbox->pending, item, NULL, request->error) ||
        !items_update(inbox->database, item, NULL))
        return false;
    start_waiting(inbox, item, request);
    return true;
}

/* An item whose record or edit is damaged has no answer to trust, so it is asked anew. */
static bool replace_damaged(struct inbox *inbox, int64_t seq, const struct request *request) {
    return items_delete(inbox->database, seq) && add(inbox, request);
}

static bool deliver_stored(struct inbox *inbox, struct item *item, const struct request *request) {
    json_auto_t *edit = items_load_text(inbox->database, item, LONG_TEXT_EDIT);
    if (!edit)
        return request->error->code == PLANLATCH_ERROR_NOT_FOUND &&
               replace_damaged(inbox, item->seq, request);
    json_auto_t *result = kinds_result(item, json_is_string(edit) ? edit : NULL);
    if (inbox->listener.deliver(request->waiter, result) == DELIVERY_WRITTEN &&
        inbox_record_delivery(inbox, item))
        inbox_announce_item(inbox, INBOX_UPDATED, item, NULL);
    return true;
}

static bool rejoin(struct inbox *inbox, struct item *item, const struct request *request) {
    struct pending *pending = pending_find(&inbox->pending, item_id(item));
    /* No preview is stored, so after a restart only the agent's new copy has it. */
    json_t *preview = json_object_get(request->sent->record, "preview");
    bool gains_preview = preview && !json_object_get(item->record, "preview") &&
                         (pending || item_state(item) == PLANLATCH_STATE_ABANDONED);
    if (gains_preview)
        item_set_new(item, "preview", json_incref(preview));
    if (pending) {
        if (gains_preview && pending_has_room(&inbox->pending, item, pending, NULL)) {
            pending_set_record(&inbox->pending, pending, item);
            inbox_announce_item(inbox, INBOX_PENDING_CHANGED, item, NULL);
        }
        pending_join(pending, request->waiter);
        if (pending->is_kept && pending_is_open(pending, request->now))
            kept_set_gone(inbox, pending, false, request->now);
        return true;
    }
    if (item_state(item) == PLANLATCH_STATE_ABANDONED && !revive(inbox, item, request))
        return false;
    if (item_state(item) == PLANLATCH_STATE_PENDING)
        return true;
    return deliver_stored(inbox, item, request);
}

bool inbox_request(struct inbox *inbox, const struct inbox_call *call, struct waiter *waiter) {
    AUTO_ITEM struct item sent = {.via = call->via};
    AUTO_ITEM struct item known = {0};
    struct planlatch_error *error = call->params->error;
    struct request request = {.sent = &sent, .waiter = waiter, .now = call->now, .error = error};
    sent.record = kinds_decode_ask(call->params, call->among, &request.content);
    if (!sent.record || !inbox_load(inbox, item_id(&sent), &known))
        return false;
    if (!known.seq)
        return add_unless_dropped(inbox, &request);
    /* First, so that the agent socket cannot test guesses at another plan's fields. */
    if (!inbox_may_touch(call->via, &known))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "this requestId names an item that came by the control socket");
    if (!known.record)
        return replace_damaged(inbox, known.seq, &request);
    const char *member = changed_member(&known, &request);
    if (member)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "this requestId was used with another %s; a new %s needs a new id",
                              member, kind_noun(item_kind(&sent)));
    items_repair_content(inbox->database, known.seq, planlatch_text_of_json(request.content));
    return rejoin(inbox, &known, &request);
}
