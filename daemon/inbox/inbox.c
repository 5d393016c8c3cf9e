#include "inbox.h"

#include "comments.h"
#include "proto/alloc.h"

/* So that thousands of plans ending together do not keep other callers waiting. */
#define ENDINGS_PER_TICK 64
#define RETRY_AFTER_FAILURE_MS 1000

struct inbox {
    struct store *store;
    struct inbox_listener listener;
    struct pending_table pending;
    int64_t next_tick; /* no pending plan is due before this */
};

static void announce(struct inbox *inbox, enum inbox_event event,
                     const struct planlatch_plan *plan) {
    inbox->listener.announce(inbox->listener.context, event, plan);
}

static bool deliver(struct inbox *inbox, struct waiter *waiter, const struct planlatch_plan *plan) {
    struct planlatch_result result = {plan->request.request_id, plan->state, plan->response,
                                      plan->edited_plan};
    return inbox->listener.deliver(inbox->listener.context, waiter, &result);
}

/* True if the record changed. A failure here is only logged: the agent has its answer. */
static bool record_delivery(struct inbox *inbox, struct stored_plan *stored) {
    if (stored->plan.state != PLANLATCH_STATE_ANSWERED || stored->plan.delivered)
        return false;
    struct planlatch_error logged;
    stored->plan.delivered = true;
    stored->plan.delivered = store_write(inbox->store, stored, NULL, &logged);
    return stored->plan.delivered;
}

/* Every way a plan can end passes through here. A successor is stored in the same transaction. */
static bool end_plan(struct inbox *inbox, struct stored_plan *stored, enum planlatch_state state,
                     const struct planlatch_plan *successor, int64_t now,
                     struct planlatch_error *error) {
    stored->plan.state = state;
    stored->plan.completed_at = now;
    if (!store_write(inbox->store, stored, successor, error))
        return false;

    struct pending *pending = pending_find(&inbox->pending, stored->plan.request.request_id);
    if (!pending) {
        announce(inbox, INBOX_UPDATED, &stored->plan); /* it had ended already, as abandoned */
        return true;
    }
    bool written = false;
    while (pending->waiters) {
        struct waiter *waiter = pending->waiters;
        pending_leave(waiter);
        written |= deliver(inbox, waiter, &stored->plan);
    }
    pending_remove(&inbox->pending, pending);
    if (!inbox->pending.plans)
        inbox->next_tick = TIME_NEVER;
    if (written)
        record_delivery(inbox, stored);
    announce(inbox, INBOX_COMPLETED, &stored->plan);
    return true;
}

static bool end_overdue(struct inbox *inbox, struct stored_plan *stored, int64_t now,
                        struct planlatch_error *error) {
    bool expired = now >= plan_expiry(&stored->plan);
    return end_plan(inbox, stored, expired ? PLANLATCH_STATE_EXPIRED : PLANLATCH_STATE_ABANDONED,
                    NULL, now, error);
}

static void schedule(struct inbox *inbox, const struct pending *pending) {
    if (pending_due(pending) < inbox->next_tick)
        inbox->next_tick = pending_due(pending);
}

static void start_waiting(struct inbox *inbox, const struct stored_plan *stored,
                          struct waiter *waiter) {
    struct pending *pending = pending_add(&inbox->pending, stored);
    pending_join(pending, waiter);
    schedule(inbox, pending);
    announce(inbox, INBOX_REQUESTED, &stored->plan);
}

/* From the table if it is pending, else from the store. */
static bool load_plan(struct inbox *inbox, struct planlatch_text request_id,
                      struct stored_plan *stored, struct planlatch_error *error) {
    const struct pending *pending = pending_find(&inbox->pending, request_id);
    if (pending)
        *stored = stored_plan_copy(&pending->stored);
    return pending || store_load(inbox->store, request_id, stored, error);
}

static bool load_latest_revision(struct inbox *inbox, const struct planlatch_plan *plan,
                                 struct stored_plan *latest, struct planlatch_error *error) {
    const struct planlatch_request *request = &plan->request;
    return !request->session_id.length || store_load_latest(inbox->store, plan->via, request->agent,
                                                            request->session_id, latest, error);
}

static bool add_plan(struct inbox *inbox, struct planlatch_plan *plan, struct waiter *waiter,
                     struct planlatch_error *error) {
    AUTO_STORED struct stored_plan previous = {0};
    if (!load_latest_revision(inbox, plan, &previous, error))
        return false;
    plan->revision = previous.plan.revision + 1;
    plan->previous_request_id = previous.plan.request.request_id;

    struct pending *superseded = pending_find(&inbox->pending, plan->previous_request_id);
    struct stored_plan added = {.content_length = plan->request.plan_content.length, .plan = *plan};
    if (!pending_has_room(&inbox->pending, &added, superseded, error))
        return false;
    if (superseded
            ? !end_plan(inbox, &previous, PLANLATCH_STATE_SUPERSEDED, plan, plan->created_at, error)
            : !store_write(inbox->store, NULL, plan, error))
        return false;
    added.seq = store_added_seq(inbox->store);
    start_waiting(inbox, &added, waiter);
    return true;
}

static bool may_touch(enum planlatch_via caller, const struct planlatch_plan *plan) {
    return caller == PLANLATCH_VIA_CONTROL || plan->via == PLANLATCH_VIA_AGENT;
}

static bool same_text(struct planlatch_text a, struct planlatch_text b) {
    return (!a.length && !b.length) || planlatch_text_equal(a, b);
}

static bool check_same_request(const struct planlatch_request *sent, enum planlatch_via via,
                               const struct planlatch_plan *known, struct planlatch_error *error) {
    /* First, so that the agent socket cannot test guesses at another plan's fields. */
    if (!may_touch(via, known))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "this requestId names a plan that came by the control socket");
    const struct planlatch_request *first = &known->request;
    const char *field = !same_text(sent->plan_content, first->plan_content) ? "planContent"
                        : !same_text(sent->summary, first->summary)         ? "summary"
                        : !same_text(sent->agent, first->agent)             ? "agent"
                        : !same_text(sent->session_id, first->session_id)   ? "sessionId"
                                                                            : NULL;
    return !field || planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                                    "this requestId was used with another %s; a new plan needs a "
                                    "new id",
                                    field);
}

/* Leaves the plan pending with its new waiter, or ended for good. */
static bool revive(struct inbox *inbox, struct stored_plan *stored, struct waiter *waiter,
                   int64_t now, struct planlatch_error *error) {
    AUTO_STORED struct stored_plan latest = {0};
    if (!load_latest_revision(inbox, &stored->plan, &latest, error))
        return false;
    if (latest.seq > stored->seq)
        return end_plan(inbox, stored, PLANLATCH_STATE_SUPERSEDED, NULL, now, error);
    if (now >= plan_expiry(&stored->plan))
        return end_plan(inbox, stored, PLANLATCH_STATE_EXPIRED, NULL, now, error);

    stored->plan.state = PLANLATCH_STATE_PENDING;
    stored->plan.completed_at = 0;
    if (!pending_has_room(&inbox->pending, stored, NULL, error) ||
        !store_write(inbox->store, stored, NULL, error))
        return false;
    start_waiting(inbox, stored, waiter);
    return true;
}

static bool rejoin(struct inbox *inbox, struct stored_plan *stored, struct waiter *waiter,
                   int64_t now, struct planlatch_error *error) {
    struct pending *pending = pending_find(&inbox->pending, stored->plan.request.request_id);
    if (pending) {
        pending_join(pending, waiter);
        return true;
    }
    if (stored->plan.state == PLANLATCH_STATE_ABANDONED &&
        !revive(inbox, stored, waiter, now, error))
        return false;
    if (!waiter->plan && deliver(inbox, waiter, &stored->plan) && record_delivery(inbox, stored))
        announce(inbox, INBOX_UPDATED, &stored->plan);
    return true;
}

bool inbox_request(struct inbox *inbox, const struct planlatch_request *request,
                   enum planlatch_via via, struct waiter *waiter, int64_t now,
                   struct planlatch_error *error) {
    AUTO_STORED struct stored_plan known = {0};
    if (!load_plan(inbox, request->request_id, &known, error))
        return false;
    if (known.found)
        return store_load_texts(inbox->store, &known, error) &&
               check_same_request(request, via, &known.plan, error) &&
               rejoin(inbox, &known, waiter, now, error);
    struct planlatch_plan plan = {
        .request = *request, .state = PLANLATCH_STATE_PENDING, .via = via, .created_at = now};
    return add_plan(inbox, &plan, waiter, error);
}

void inbox_leave(struct inbox *inbox, struct waiter *waiter, int64_t now) {
    struct pending *pending = waiter->plan;
    pending_leave(waiter);
    if (!pending->waiters) {
        pending->abandoned_at = now;
        schedule(inbox, pending);
    }
}

static bool check_edit(const struct planlatch_plan *plan, struct planlatch_error *error) {
    const char *problem = !plan->edited_plan.data    ? NULL
                          : !plan->response.approved ? "needs an approval"
                          : !plan->request.can_edit  ? "needs canEdit, and this plan's agent "
                                                       "cannot take an edited plan"
                          : planlatch_text_is_blank(plan->edited_plan) ? "is empty"
                                                                       : NULL;
    return !problem ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "editedPlan %s", problem);
}

/* Writes the answer into the plan. *composed owns the feedback that comments become. */
static bool apply_answer(struct inbox *inbox, struct stored_plan *stored,
                         const struct inbox_answer *answer, json_t **composed,
                         struct planlatch_error *error) {
    struct planlatch_plan *plan = &stored->plan;
    plan->response = answer->response;
    if (!planlatch_request_admit(&plan->request, &plan->response, error))
        return false;
    if (json_array_size(answer->comments)) {
        if (!store_load_texts(inbox->store, stored, error))
            return false;
        *composed = comments_compose(answer->comments, plan->request.plan_content,
                                     answer->response.feedback, error);
        if (!*composed)
            return false;
        plan->comments = answer->comments;
        plan->general_feedback = answer->response.feedback;
        plan->response.feedback = planlatch_text_of_json(*composed);
    }
    plan->edited_plan = answer->edited_plan;
    plan->answered_by_name = answer->by_name;
    plan->answered_by_pid = answer->by_pid;
    return check_edit(plan, error);
}

bool inbox_respond(struct inbox *inbox, const struct inbox_answer *answer, int64_t now,
                   bool *success, json_t **record, struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    json_auto_t *composed = NULL;
    const struct pending *pending = pending_find(&inbox->pending, answer->request_id);
    *success = pending && now < pending_due(pending);
    *record = NULL;
    if (!load_plan(inbox, answer->request_id, &stored, error))
        return false;
    if (!stored.found)
        return true;
    if (*success && !(apply_answer(inbox, &stored, answer, &composed, error) &&
                      end_plan(inbox, &stored, PLANLATCH_STATE_ANSWERED, NULL, now, error)))
        return false;
    if (!*success && pending && !end_overdue(inbox, &stored, now, error))
        return false;
    *record = planlatch_plan_encode_brief(&stored.plan);
    return true;
}

static bool is_open(const struct stored_plan *stored) {
    return stored->plan.state == PLANLATCH_STATE_PENDING ||
           stored->plan.state == PLANLATCH_STATE_ABANDONED;
}

/* Finds nothing where the caller may not touch the plan. */
static bool load_target(struct inbox *inbox, const struct inbox_target *target,
                        struct stored_plan *stored, struct planlatch_error *error) {
    if (target->request_id.data) {
        if (!load_plan(inbox, target->request_id, stored, error))
            return false;
        if (!may_touch(target->via, &stored->plan))
            stored_plan_deinit(stored);
        return true;
    }
    for (int via = (int)target->via; via <= PLANLATCH_VIA_AGENT && !is_open(stored); via++)
        if (!store_load_latest(inbox->store, via, target->agent, target->session_id, stored, error))
            return false;
    return true;
}

bool inbox_cancel(struct inbox *inbox, const struct inbox_target *target,
                  const struct planlatch_response *answered_elsewhere, int64_t now, bool *success,
                  struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    if (!load_target(inbox, target, &stored, error))
        return false;
    *success = is_open(&stored);
    if (answered_elsewhere) {
        stored.plan.was_answered_elsewhere = true;
        stored.plan.answered_elsewhere = *answered_elsewhere;
    }
    return !*success || end_plan(inbox, &stored, PLANLATCH_STATE_CANCELLED, NULL, now, error);
}

bool inbox_confirm(struct inbox *inbox, const struct inbox_target *target, bool applied,
                   struct planlatch_text reason, bool *success, struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    if (!load_target(inbox, target, &stored, error))
        return false;
    *success =
        stored.plan.state == PLANLATCH_STATE_ANSWERED && stored.plan.applied == PLANLATCH_ABSENT;
    if (!*success)
        return true;
    stored.plan.applied = planlatch_flag_of(applied);
    stored.plan.applied_reason = reason;
    if (!store_write(inbox->store, &stored, NULL, error))
        return false;
    announce(inbox, INBOX_UPDATED, &stored.plan);
    return true;
}

void inbox_mark_delivered(struct inbox *inbox, struct planlatch_text request_id) {
    AUTO_STORED struct stored_plan stored = {0};
    struct planlatch_error logged;
    if (store_load(inbox->store, request_id, &stored, &logged) && record_delivery(inbox, &stored))
        announce(inbox, INBOX_UPDATED, &stored.plan);
}

static bool end_due_plan(struct inbox *inbox, const struct pending *pending, int64_t now) {
    AUTO_STORED struct stored_plan stored = stored_plan_copy(&pending->stored);
    struct planlatch_error logged;
    return end_overdue(inbox, &stored, now, &logged);
}

void inbox_tick(struct inbox *inbox, int64_t now) {
    if (now < inbox->next_tick)
        return;
    inbox->next_tick = TIME_NEVER;
    int endings = 0;
    struct pending *pending, *next;
    HASH_ITER (by_id, inbox->pending.plans, pending, next) {
        if (now < pending_due(pending)) {
            schedule(inbox, pending);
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
        schedule(inbox, pending);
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
