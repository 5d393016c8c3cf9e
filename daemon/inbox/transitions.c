#include "transitions.h"

#include "daemon/inbox/kinds/kinds.h"
#include "daemon/store/work_files.h"
#include "hand_over.h"
#include "proto/support/alloc.h"

void inbox_announce_item(struct inbox *inbox, enum inbox_event event, struct item *item,
                         const json_t *content) {
    struct inbox_news news = {event, item_kind(item), item_encoded(item), content};
    inbox->listener.announce(inbox->listener.context, &news);
}

void inbox_announce_json(struct inbox *inbox, enum inbox_event event, enum kind kind,
                         const json_t *params) {
    AUTO_FREE char *text = alloc_json(params);
    struct inbox_news news = {.event = event, .kind = kind, .params = text};
    inbox->listener.announce(inbox->listener.context, &news);
}

bool inbox_load(struct inbox *inbox, struct planlatch_text id, struct item *item) {
    const struct pending *pending = pending_find(&inbox->pending, id);
    if (!pending)
        return items_load(inbox->database, id, item);
    *item = pending_item(pending);
    return true;
}

bool inbox_may_touch(enum planlatch_via caller, const struct item *item) {
    return caller == PLANLATCH_VIA_CONTROL || item->via == PLANLATCH_VIA_AGENT;
}

struct planlatch_text inbox_read_shown(struct fields *params) {
    fields_require(params, "requestId");
    fields_text(params, "digest");
    fields_text(params, "nonce");
    return fields_text(params, "requestId");
}

bool inbox_check_shown(const struct item *item, struct fields *params) {
    struct planlatch_text digest = fields_text(params, "digest"),
                          nonce = fields_text(params, "nonce");
    if (digest.data && !planlatch_text_equal(digest, item_text(item, "digest")))
        fields_refuse(params, PLANLATCH_ERROR_CONFLICT,
                      "the digest does not match: %s is not the %s that was shown, so "
                      "nothing was changed",
                      item_id(item).data, kind_noun(item_kind(item)));
    /* An item from the first release has none, and an empty one stands for that. */
    const char *own = item_text(item, "nonce").data;
    if (nonce.data && !planlatch_text_is(nonce, own ? own : ""))
        fields_refuse(params, PLANLATCH_ERROR_CONFLICT,
                      "the nonce does not match: %s has been asked anew since it was "
                      "shown, so nothing was changed",
                      item_id(item).data);
    return params->ok;
}

void inbox_schedule(struct inbox *inbox, int64_t due) {
    if (due < inbox->next_tick)
        inbox->next_tick = due;
}

enum delivery inbox_release_waiters(struct inbox *inbox, struct pending *pending, json_t *result) {
    enum delivery delivery = DELIVERY_NOT_YET;
    while (pending->waiters) {
        struct waiter *waiter = pending->waiters;
        pending_leave(waiter);
        if (inbox->listener.deliver(waiter, result) == DELIVERY_WRITTEN)
            delivery = DELIVERY_WRITTEN;
    }
    return delivery;
}

bool inbox_record_delivery(struct inbox *inbox, struct item *item) {
    /* The waiter for an imported item is only the first stop on the way to its agent. */
    if (!item_awaits_delivery(item) || item_is_imported(item) || item->is_dropped)
        return false;
    item_set_new(item, "delivered", json_true());
    if (items_update(inbox->database, item, NULL))
        return true;
    item_set_new(item, "delivered", json_false());
    return false;
}

bool inbox_change_pending(struct inbox *inbox, struct pending *pending, struct item *item) {
    if (!items_update(inbox->database, item, NULL))
        return false;
    pending_set_record(&inbox->pending, pending, item);
    inbox_announce_item(inbox, INBOX_PENDING_CHANGED, item, NULL);
    return true;
}

void inbox_tell_session(struct inbox *inbox, struct pending *pending, const struct item *item,
                        struct moment now) {
    if (pending->kind == KIND_TURN)
        sessions_note_turn(&inbox->sessions, item, now);
    else
        pending->session = sessions_add_item(&inbox->sessions, item, now);
}

void inbox_publish_ending(struct inbox *inbox, struct item *item, const json_t *edit,
                          struct moment now) {
    struct pending *pending = pending_find(&inbox->pending, item_id(item));
    if (!pending) { /* the item had ended already, as abandoned */
        inbox_announce_item(inbox, INBOX_UPDATED, item, NULL);
        return;
    }
    json_auto_t *result = kinds_result(item, edit);
    if (inbox_release_waiters(inbox, pending, result) == DELIVERY_WRITTEN)
        inbox_record_delivery(inbox, item);
    struct session *session = pending->session;
    if (pending->work_bytes)
        work_files_remove(inbox->database, pending->seq);
    pending_remove(&inbox->pending, pending);
    if (!inbox->pending.items && !json_array_size(inbox->late_deliveries) &&
        !json_object_size(inbox->uncollected))
        inbox->next_tick = blocked_texts_expire(&inbox->blocked_texts, now);
    inbox_announce_item(inbox, INBOX_COMPLETED, item, NULL);
    sessions_remove_item(&inbox->sessions, session, now);
    if (item_kind(item) == KIND_TURN)
        sessions_note_turn(&inbox->sessions, item, now);
}

bool inbox_end(struct inbox *inbox, struct item *item, enum planlatch_state state,
               const json_t *edit, struct moment now) {
    item_set_state(item, state, now.wall);
    if (!hand_over_prepare(inbox->database, item) || !items_update(inbox->database, item, edit))
        return false;
    inbox_publish_ending(inbox, item, edit, now);
    return true;
}

void inbox_end_at_next_tick(struct inbox *inbox, struct pending *pending, const struct item *ended,
                            struct moment now) {
    if (!pending->unstored_ending)
        pending->unstored_ending = json_incref(ended->record);
    pending->expires_at = now.steady;
    inbox_schedule(inbox, now.steady);
}

void inbox_release_unstored(struct inbox *inbox, struct pending *pending, struct moment now) {
    AUTO_ITEM struct item item = pending_overdue_item(pending, now);
    json_auto_t *result = kinds_result(&item, NULL);
    inbox_release_waiters(inbox, pending, result);
}
