#include "transitions.h"

#include "kinds.h"
#include "proto/support/alloc.h"

void inbox_announce(struct inbox *inbox, struct inbox_news news) {
    inbox->listener.announce(inbox->listener.context, &news);
}

void inbox_announce_item(struct inbox *inbox, enum inbox_event event, struct item *item) {
    inbox_announce(inbox, (struct inbox_news){event, item_kind(item), item_encoded(item), NULL});
}

void inbox_announce_pending(struct inbox *inbox, enum inbox_event event,
                            const struct pending *pending, const json_t *content) {
    inbox_announce(inbox,
                   (struct inbox_news){event, pending->kind, pending_record(pending), content});
}

void inbox_announce_json(struct inbox *inbox, enum inbox_event event, const json_t *params) {
    AUTO_FREE char *text = alloc_check(json_dumps(params, JSON_COMPACT));
    inbox_announce(inbox, (struct inbox_news){.event = event, .params = planlatch_text_of(text)});
}

bool inbox_load(struct inbox *inbox, struct planlatch_text id, struct item *item,
                struct planlatch_error *error) {
    const struct pending *pending = pending_find(&inbox->pending, id);
    if (!pending)
        return items_load(inbox->database, id, item, error);
    *item = pending_item(pending);
    return true;
}

bool inbox_may_touch(enum planlatch_via caller, const struct item *item) {
    return caller == PLANLATCH_VIA_CONTROL || item_via(item) == PLANLATCH_VIA_AGENT;
}

bool inbox_check_shown(const struct item *item, const struct inbox_shown *shown,
                       struct planlatch_error *error) {
    if (shown->digest.data && !planlatch_text_equal(shown->digest, item_text(item, "digest")))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "the digest does not match: %s is not the %s that was shown, so "
                              "nothing was changed",
                              shown->id.data, kind_noun(item_kind(item)));
    /* An item from the first release has none, and an empty one stands for that. */
    const char *nonce = item_text(item, "nonce").data;
    if (shown->nonce.data && !planlatch_text_is(shown->nonce, nonce ? nonce : ""))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "the nonce does not match: %s has been asked anew since it was "
                              "shown, so nothing was changed",
                              shown->id.data);
    return true;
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
        if (inbox->listener.deliver(inbox->listener.context, waiter, result) == DELIVERY_WRITTEN)
            delivery = DELIVERY_WRITTEN;
    }
    return delivery;
}

bool inbox_record_delivery(struct inbox *inbox, struct item *item) {
    /* The waiter for an imported item is only the first stop on the way to its agent. */
    if (!json_is_false(json_object_get(item->record, "delivered")) || item_is_imported(item))
        return false;
    item_set_new(item, "delivered", json_true());
    if (items_update(inbox->database, item, (struct planlatch_text){0}, NULL))
        return true;
    item_set_new(item, "delivered", json_false());
    return false;
}

void inbox_publish_ending(struct inbox *inbox, struct item *item, struct planlatch_text edit,
                          struct moment now) {
    struct pending *pending = pending_find(&inbox->pending, item_id(item));
    if (!pending) { /* it had ended already, as abandoned */
        inbox_announce_item(inbox, INBOX_UPDATED, item);
        return;
    }
    json_auto_t *result = rules_of(item_kind(item))->result(item, edit);
    if (inbox_release_waiters(inbox, pending, result) == DELIVERY_WRITTEN)
        inbox_record_delivery(inbox, item);
    struct session *session = pending->session;
    pending_remove(&inbox->pending, pending);
    if (!inbox->pending.items && !json_array_size(inbox->late_deliveries))
        inbox->next_tick = prompt_texts_expire(&inbox->prompt_texts, now);
    inbox_announce_item(inbox, INBOX_COMPLETED, item);
    sessions_remove_item(&inbox->sessions, session, now);
}

bool inbox_end(struct inbox *inbox, struct item *item, enum planlatch_state state,
               struct planlatch_text edit, struct moment now, struct planlatch_error *error) {
    item_set_state(item, state, now.wall);
    if (!items_update(inbox->database, item, edit, error))
        return false;
    inbox_publish_ending(inbox, item, edit, now);
    return true;
}

static void set_overdue_ending(const struct pending *pending, struct item *item,
                               struct moment now) {
    if (pending->unstored_ending) {
        item_deinit(item);
        *item = (struct item){.record = json_copy(pending->unstored_ending), .seq = pending->seq};
    } else {
        item_set_state(item,
                       now.steady >= pending->expires_at ? PLANLATCH_STATE_EXPIRED
                                                         : PLANLATCH_STATE_ABANDONED,
                       now.wall);
    }
}

bool inbox_end_overdue(struct inbox *inbox, const struct pending *pending, struct item *item,
                       struct moment now, struct planlatch_error *error) {
    set_overdue_ending(pending, item, now);
    return inbox_end(inbox, item, item_state(item), (struct planlatch_text){0}, now, error);
}

void inbox_release_unstored(struct inbox *inbox, struct pending *pending, struct moment now) {
    AUTO_ITEM struct item item = pending_item(pending);
    set_overdue_ending(pending, &item, now);
    json_auto_t *result = rules_of(item_kind(&item))->result(&item, (struct planlatch_text){0});
    inbox_release_waiters(inbox, pending, result);
}
