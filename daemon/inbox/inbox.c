#include "life.h"

#include "proto/support/alloc.h"

/* So that thousands of plans ending together do not keep other callers waiting. */
#define ENDINGS_PER_TICK 64
#define RETRY_AFTER_FAILURE_MS 1000

void inbox_announce(struct inbox *inbox, enum inbox_event event,
                    const struct planlatch_plan *plan) {
    inbox->listener.announce(inbox->listener.context, event, plan);
}

bool inbox_deliver(struct inbox *inbox, struct waiter *waiter, const struct planlatch_plan *plan) {
    struct planlatch_result result = {plan->request.request_id, plan->state, plan->response,
                                      plan->edited_plan};
    return inbox->listener.deliver(inbox->listener.context, waiter, &result);
}

bool inbox_record_delivery(struct inbox *inbox, struct stored_plan *stored) {
    if (stored->plan.state != PLANLATCH_STATE_ANSWERED || stored->plan.delivered)
        return false;
    struct planlatch_error logged;
    stored->plan.delivered = true;
    stored->plan.delivered = store_write(inbox->store, stored, NULL, &logged);
    return stored->plan.delivered;
}

bool inbox_end_plan(struct inbox *inbox, struct stored_plan *stored, enum planlatch_state state,
                    const struct planlatch_plan *successor, int64_t now,
                    struct planlatch_error *error) {
    stored->plan.state = state;
    stored->plan.completed_at = now;
    if (!store_write(inbox->store, stored, successor, error))
        return false;

    struct pending *pending = pending_find(&inbox->pending, stored->plan.request.request_id);
    if (!pending) {
        inbox_announce(inbox, INBOX_UPDATED,
                       &stored->plan); /* it had ended already, as abandoned */
        return true;
    }
    bool written = false;
    while (pending->waiters) {
        struct waiter *waiter = pending->waiters;
        pending_leave(waiter);
        written |= inbox_deliver(inbox, waiter, &stored->plan);
    }
    pending_remove(&inbox->pending, pending);
    if (!inbox->pending.plans)
        inbox->next_tick = TIME_NEVER;
    if (written)
        inbox_record_delivery(inbox, stored);
    inbox_announce(inbox, INBOX_COMPLETED, &stored->plan);
    return true;
}

bool inbox_end_overdue(struct inbox *inbox, struct stored_plan *stored, int64_t now,
                       struct planlatch_error *error) {
    bool expired = now >= plan_expiry(&stored->plan);
    return inbox_end_plan(inbox, stored,
                          expired ? PLANLATCH_STATE_EXPIRED : PLANLATCH_STATE_ABANDONED, NULL, now,
                          error);
}

void inbox_schedule(struct inbox *inbox, const struct pending *pending) {
    if (pending_due(pending) < inbox->next_tick)
        inbox->next_tick = pending_due(pending);
}

bool inbox_load_plan(struct inbox *inbox, struct planlatch_text request_id,
                     struct stored_plan *stored, struct planlatch_error *error) {
    const struct pending *pending = pending_find(&inbox->pending, request_id);
    if (pending)
        *stored = stored_plan_copy(&pending->stored);
    return pending || store_load(inbox->store, request_id, stored, error);
}

bool inbox_may_touch(enum planlatch_via caller, const struct planlatch_plan *plan) {
    return caller == PLANLATCH_VIA_CONTROL || plan->via == PLANLATCH_VIA_AGENT;
}

void inbox_leave(struct inbox *inbox, struct waiter *waiter, int64_t now) {
    struct pending *pending = waiter->plan;
    pending_leave(waiter);
    if (!pending->waiters) {
        pending->abandoned_at = now;
        inbox_schedule(inbox, pending);
    }
}

void inbox_mark_delivered(struct inbox *inbox, struct planlatch_text request_id) {
    AUTO_STORED struct stored_plan stored = {0};
    struct planlatch_error logged;
    if (store_load(inbox->store, request_id, &stored, &logged) &&
        inbox_record_delivery(inbox, &stored))
        inbox_announce(inbox, INBOX_UPDATED, &stored.plan);
}

static bool end_due_plan(struct inbox *inbox, const struct pending *pending, int64_t now) {
    AUTO_STORED struct stored_plan stored = stored_plan_copy(&pending->stored);
    struct planlatch_error logged;
    return inbox_end_overdue(inbox, &stored, now, &logged);
}

void inbox_tick(struct inbox *inbox, int64_t now) {
    if (now < inbox->next_tick)
        return;
    inbox->next_tick = TIME_NEVER;
    int endings = 0;
    struct pending *pending, *next;
    HASH_ITER (by_id, inbox->pending.plans, pending, next) {
        if (now < pending_due(pending)) {
            inbox_schedule(inbox, pending);
        } else if (endings++ == ENDINGS_PER_TICK) {
            inbox->next_tick = now;
            return;
        } else if (!end_due_plan(inbox, pending, now)) {
            inbox->next_tick = now + RETRY_AFTER_FAILURE_MS;
            return;
        }
    }
}

int64_t inbox_next_tick(const struct inbox *inbox) {
    return inbox->next_tick;
}

size_t inbox_pending_count(const struct inbox *inbox) {
    return pending_count(&inbox->pending);
}

struct inbox *inbox_new(struct store *store, struct inbox_listener listener, int64_t grace_ms,
                        int64_t now, struct planlatch_error *error) {
    struct inbox *inbox = alloc_zeroed(1, sizeof *inbox);
    *inbox = (struct inbox){.store = store, .listener = listener, .next_tick = TIME_NEVER};
    AUTO_STORED struct stored_plan stored = {0};
    while (store_load_next_pending(store, stored.seq, &stored, error)) {
        if (!stored.found)
            return inbox;
        struct pending *pending = pending_add(&inbox->pending, &stored);
        pending->abandoned_at = now + grace_ms;
        inbox_schedule(inbox, pending);
    }
    inbox_free(inbox);
    return NULL;
}

void inbox_free(struct inbox *inbox) {
    if (!inbox)
        return;
    while (inbox->pending.plans)
        pending_remove(&inbox->pending, inbox->pending.plans);
    free(inbox);
}
