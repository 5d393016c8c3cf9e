/* What a person or an agent then says of an item. */
#include "inbox.h"
#include "transitions.h"

#include "daemon/inbox/kinds/kinds.h"

enum inbox_status inbox_respond(struct inbox *inbox, const struct inbox_answer *answer,
                                struct moment now, struct item *item,
                                struct planlatch_error *error) {
    if (!inbox_load(inbox, answer->shown.id, item, error))
        return INBOX_FAILED;
    if (!kind_is_among(item_kind(item), answer->among))
        item_deinit(item);
    if (!item->record)
        return INBOX_TOO_LATE;
    if (!inbox_check_shown(item, &answer->shown, error))
        return INBOX_FAILED;
    const struct pending *pending = pending_find(&inbox->pending, answer->shown.id);
    if (!pending)
        return INBOX_TOO_LATE;
    if (now.steady >= pending_due(pending)) {
        item_deinit(item);
        *item = pending_overdue_item(pending, now);
        return inbox_end(inbox, item, item_state(item), NULL, now, error) ? INBOX_TOO_LATE
                                                                          : INBOX_FAILED;
    }

    if (!kinds_take_answer(inbox->database, item, answer->answer, error))
        return INBOX_FAILED;
    item_set_new(item, "answeredBy", json_incref(answer->by));
    item_set_new(item, "delivered", json_false());
    const json_t *edit = json_object_get(answer->answer, "editedPlan");
    edit = json_is_string(edit) ? edit : NULL;
    if (!inbox_end(inbox, item, PLANLATCH_STATE_ANSWERED, edit, now, error))
        return INBOX_FAILED;
    return INBOX_CHANGED;
}

/* Finds nothing where the caller may not touch the item. */
static bool load_target(struct inbox *inbox, const struct inbox_target *target, struct item *item,
                        struct planlatch_error *error) {
    if (!target->id.data)
        return items_load_open_plan(inbox->database, target->origin, target->via, item, error);
    if (!inbox_load(inbox, target->id, item, error))
        return false;
    if (!inbox_may_touch(target->via, item) || !kind_is_among(item_kind(item), target->among))
        item_deinit(item);
    return true;
}

enum inbox_status inbox_cancel(struct inbox *inbox, const struct inbox_target *target,
                               const struct inbox_withdrawal *withdrawal, struct moment now,
                               struct planlatch_error *error) {
    AUTO_ITEM struct item item = {0};
    if (!load_target(inbox, target, &item, error))
        return INBOX_FAILED;
    enum planlatch_state state = item_state(&item);
    if (state != PLANLATCH_STATE_PENDING && state != PLANLATCH_STATE_ABANDONED)
        return INBOX_TOO_LATE;

    /* Session ids are no secret, so on the agent socket one cannot put an approval in history. */
    bool speaks_for_it = target->id.data || target->via == PLANLATCH_VIA_CONTROL;
    if (withdrawal->answered_elsewhere && speaks_for_it) {
        if (!kinds_take_answer_elsewhere(&item, withdrawal->answered_elsewhere, error))
            return INBOX_FAILED;
        item_set_new(&item, "answeredBy", json_incref(withdrawal->by));
    }
    if (withdrawal->is_handed_back && target->via == PLANLATCH_VIA_CONTROL)
        item_set_new(&item, "handedBack", json_true());
    if (inbox_end(inbox, &item, PLANLATCH_STATE_CANCELLED, NULL, now, error))
        return INBOX_CHANGED;

    /* A hand-back must free its agent, and a withdrawn item must take no answer. */
    struct pending *pending = pending_find(&inbox->pending, item_id(&item));
    if (!pending)
        return INBOX_FAILED;
    if (!pending->unstored_ending)
        pending->unstored_ending = json_incref(item.record);
    pending->expires_at = now.steady;
    inbox_schedule(inbox, now.steady);
    inbox_release_unstored(inbox, pending, now);
    return INBOX_CHANGED;
}

enum inbox_status inbox_confirm(struct inbox *inbox, const struct inbox_target *target,
                                bool applied, struct planlatch_text reason,
                                struct planlatch_error *error) {
    AUTO_ITEM struct item item = {0};
    if (!load_target(inbox, target, &item, error))
        return INBOX_FAILED;
    /* The other daemon hands an answer over first, and only later hears if it failed. */
    const json_t *earlier = json_object_get(item.record, "applied");
    bool corrects = item_is_imported(&item) && json_is_true(earlier) && !applied;
    if (item_state(&item) != PLANLATCH_STATE_ANSWERED || (earlier && !corrects))
        return INBOX_TOO_LATE;
    if (item_is_imported(&item) && !corrects)
        item_set_new(&item, "delivered", applied ? json_true() : NULL);
    item_set_new(&item, "applied", json_boolean(applied));
    item_set_new(&item, "appliedReason", planlatch_text_encode(reason));
    if (!items_update(inbox->database, &item, NULL, error))
        return INBOX_FAILED;
    inbox_announce_item(inbox, INBOX_UPDATED, &item, NULL);
    return INBOX_CHANGED;
}

enum inbox_status inbox_set_unreachable(struct inbox *inbox, struct planlatch_text id,
                                        bool unreachable, struct planlatch_error *error) {
    struct pending *pending = pending_find(&inbox->pending, id);
    if (!pending)
        return INBOX_TOO_LATE;
    AUTO_ITEM struct item item = pending_item(pending);
    if (fields_is_true(item.record, "unreachable") == unreachable)
        return INBOX_CHANGED;
    item_set_new(&item, "unreachable", unreachable ? json_true() : NULL);
    if (!items_update(inbox->database, &item, NULL, error))
        return INBOX_FAILED;
    pending_set_record(&inbox->pending, pending, &item);
    inbox_announce_item(inbox, INBOX_PENDING_CHANGED, &item, NULL);
    return INBOX_CHANGED;
}
