#include "kept.h"

#include "transitions.h"

bool kept_set_gone(struct inbox *inbox, struct pending *pending, bool is_gone, struct moment now) {
    AUTO_ITEM struct item item = pending_item(pending);
    if (is_gone != (json_object_get(item.record, "goneAt") != NULL)) {
        item_set_new(&item, "goneAt", is_gone ? planlatch_time_encode(now.wall) : NULL);
        if (!inbox_change_pending(inbox, pending, &item))
            return false;
        pending->expires_at = pending_expiry_of(&item, now);
    }
    pending->abandoned_at = TIME_NEVER;
    inbox_schedule(inbox, pending_due(pending));
    return true;
}

static bool is_uncollected(const struct item *item) {
    return fields_is_true(item->record, "keep") && item_awaits_delivery(item) &&
           !json_object_get(item->record, "applied") &&
           !fields_is_true(json_object_get(item->record, "answer"), "dismissed");
}

void kept_await_collection(struct inbox *inbox, const struct item *item, struct moment now) {
    if (!is_uncollected(item))
        return;
    json_object_set_new(inbox->uncollected, item_id(item).data,
                        json_integer(now.steady + inbox->grace_ms));
    inbox_schedule(inbox, now.steady + inbox->grace_ms);
}

static bool give_up(struct inbox *inbox, const char *id) {
    AUTO_ITEM struct item item = {0};
    if (!items_load(inbox->database, planlatch_text_of(id), &item))
        return false;
    if (!is_uncollected(&item))
        return true;
    item_set_new(&item, "uncollected", json_true());
    item_set_new(&item, "applied", json_false());
    item_set_new(&item, "appliedReason",
                 json_string("its agent had gone, and did not come back for it"));
    if (!items_update(inbox->database, &item, NULL))
        return false;
    inbox_announce_item(inbox, INBOX_UPDATED, &item, NULL);
    return true;
}

void kept_give_up_answers(struct inbox *inbox, int *budget, struct moment now) {
    /* jansson keeps them in the order of their arrival, which is that of their times. */
    for (void *first; (first = json_object_iter(inbox->uncollected)); --*budget) {
        int64_t due = json_integer_value(json_object_iter_value(first));
        if (due > now.steady || !*budget) {
            inbox_schedule(inbox, due);
            return;
        }
        if (!give_up(inbox, json_object_iter_key(first))) {
            inbox_schedule(inbox, now.steady + INBOX_RETRY_MS);
            return;
        }
        json_object_del(inbox->uncollected, json_object_iter_key(first));
    }
}

void kept_overtake_turn(struct inbox *inbox, const json_t *report, enum planlatch_via via,
                        struct moment now) {
    struct pending *pending =
        pending_find(&inbox->pending, sessions_turn_of(&inbox->sessions, report, via));
    if (!pending || pending->waiters)
        return;
    AUTO_ITEM struct item item = pending_item(pending);
    int64_t since = fields_peek_time(report, "since");
    if (since && since <= fields_peek_time(item.record, "createdAt"))
        return;
    item_set_state(&item, PLANLATCH_STATE_CANCELLED, now.wall);
    inbox_end_at_next_tick(inbox, pending, &item, now);
}
