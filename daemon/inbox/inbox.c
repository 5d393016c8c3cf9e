/* The inbox as a whole, and what happens to it as time passes. */
#include "inbox.h"
#include "transitions.h"

#include "kept.h"
#include "proto/support/alloc.h"

/* So that thousands of items ending together do not keep other callers waiting. */
#define ENDINGS_PER_TICK 64

static void abandon_at(struct inbox *inbox, struct pending *pending, int64_t time) {
    pending->abandoned_at = time;
    inbox_schedule(inbox, pending_due(pending));
}

void inbox_leave(struct inbox *inbox, struct waiter *waiter, struct moment now) {
    struct pending *pending = waiter->item;
    pending_leave(waiter);
    if (!pending->waiters)
        abandon_at(inbox, pending, now.steady);
}

void inbox_recall_damaged(struct inbox *inbox, struct planlatch_text id, struct moment now) {
    struct pending *pending = pending_find(&inbox->pending, id);
    if (!pending)
        return;
    inbox_release_waiters(inbox, pending, NULL);
    abandon_at(inbox, pending, now.steady);
}

json_t *inbox_report_session(struct inbox *inbox, const struct inbox_call *call,
                             struct session_source source) {
    json_t *result = sessions_report(&inbox->sessions, call->params, call->via, source, call->now);
    if (result && session_state_of(call->params->object) == SESSION_WORKING)
        kept_overtake_turn(inbox, call->params->object, call->via, call->now);
    return result;
}

void inbox_mark_delivered(struct inbox *inbox, const char *id) {
    json_array_append_new(inbox->late_deliveries, json_string(id));
    inbox_schedule(inbox, 0);
}

void inbox_note_deleted(struct inbox *inbox, json_t *ids, const json_t *prompt_ids) {
    size_t prompts = json_array_size(prompt_ids);
    for (size_t i = 0; i < prompts; i++)
        blocked_texts_remove(&inbox->blocked_texts,
                             json_integer_value(json_array_get(prompt_ids, i)));
    json_auto_t *params = json_pack("{sO sI}", "requestIds", ids, "prompts", (json_int_t)prompts);
    if (prompts || json_array_size(ids))
        inbox_announce_json(inbox, INBOX_DELETED, KIND_ANY, params);
}

static void record_late_delivery(struct inbox *inbox) {
    size_t last = json_array_size(inbox->late_deliveries) - 1;
    AUTO_ITEM struct item item = {0};
    items_load(inbox->database,
               planlatch_text_of_json(json_array_get(inbox->late_deliveries, last)), &item);
    json_array_remove(inbox->late_deliveries, last);
    if (inbox_record_delivery(inbox, &item))
        inbox_announce_item(inbox, INBOX_UPDATED, &item, NULL);
}

static bool settle_overdue(struct inbox *inbox, struct pending *pending, struct moment now) {
    if (pending_is_open(pending, now))
        return kept_set_gone(inbox, pending, true, now);
    AUTO_ITEM struct item item = pending_overdue_item(pending, now);
    return inbox_end(inbox, &item, item_state(&item), NULL, now);
}

void inbox_tick(struct inbox *inbox, struct moment now) {
    if (now.steady < inbox->next_tick)
        return;
    int budget = ENDINGS_PER_TICK;
    for (; budget && json_array_size(inbox->late_deliveries); budget--)
        record_late_delivery(inbox);
    inbox->next_tick = budget ? TIME_NEVER : now.steady;
    inbox_schedule(inbox, blocked_texts_expire(&inbox->blocked_texts, now));
    kept_give_up_answers(inbox, &budget, now);

    bool store_works = true;
    struct pending *pending, *next;
    HASH_ITER (by_id, inbox->pending.items, pending, next) {
        if (now.steady < pending_due(pending) || !budget) {
            inbox_schedule(inbox, pending_due(pending));
        } else if (store_works && settle_overdue(inbox, pending, now)) {
            budget--;
        } else {
            store_works = false;
            inbox_schedule(inbox, now.steady + INBOX_RETRY_MS);
            if (pending->waiters) {
                inbox_release_unstored(inbox, pending, now);
                budget--;
            }
        }
    }
}

static void announce_session(void *context, const char *record) {
    const struct inbox_listener *listener = context;
    listener->announce(listener->context,
                       &(struct inbox_news){.event = INBOX_SESSION_UPDATED, .params = record});
}

/* A damaged item is abandoned at once. If its agent still waits, it sends its own copy. */
static bool restore(struct inbox *inbox, struct item *item, struct moment now) {
    inbox->last_seq = item->seq;
    if (!item->record) {
        items_abandon_damaged(inbox->database, item->seq, now.wall);
        return true;
    }
    json_auto_t *content = items_load_text(inbox->database, item, LONG_TEXT_CONTENT);
    if (!content && inbox->database->error->code != PLANLATCH_ERROR_NOT_FOUND)
        return false;
    struct pending *pending = pending_add(&inbox->pending, item, now);
    inbox_tell_session(inbox, pending, item, now);
    abandon_at(inbox, pending, now.steady + (content ? inbox->grace_ms : 0));
    return true;
}

static bool restore_uncollected(struct inbox *inbox, struct moment now) {
    AUTO_ITEM struct item item = {0};
    while (items_load_next_undelivered_turn(inbox->database, item.seq, &item)) {
        if (!item.seq)
            return true;
        kept_await_collection(inbox, &item, now);
    }
    return false;
}

struct inbox *inbox_new(struct database *database, struct inbox_listener listener, int64_t grace_ms,
                        struct moment now) {
    struct inbox *inbox = alloc_zeroed(1, sizeof *inbox);
    *inbox = (struct inbox){.database = database,
                            .listener = listener,
                            .sessions = {.announce = announce_session, .context = &inbox->listener},
                            .blocked_texts = {.mutex = PTHREAD_MUTEX_INITIALIZER},
                            .late_deliveries = json_array(),
                            .uncollected = json_object(),
                            .grace_ms = grace_ms,
                            .next_tick = TIME_NEVER};
    AUTO_ITEM struct item item = {0};
    while (items_load_next_pending(database, item.seq, &item)) {
        if (!item.seq && restore_uncollected(inbox, now))
            return inbox;
        if (!item.seq || !restore(inbox, &item, now))
            break;
    }
    inbox_free(inbox);
    return NULL;
}

void inbox_free(struct inbox *inbox) {
    if (!inbox)
        return;
    while (inbox->pending.items)
        pending_remove(&inbox->pending, inbox->pending.items);
    sessions_deinit(&inbox->sessions);
    blocked_texts_deinit(&inbox->blocked_texts);
    json_decref(inbox->late_deliveries);
    json_decref(inbox->uncollected);
    free(inbox);
}
