/* How a plan becomes pending: new, sent again, or revived. */
#include "life.h"

static void start_waiting(struct inbox *inbox, const struct stored_plan *stored,
                          struct waiter *waiter) {
    struct pending *pending = pending_add(&inbox->pending, stored);
    pending_join(pending, waiter);
    inbox_schedule(inbox, pending);
    inbox_announce(inbox, INBOX_REQUESTED, &stored->plan);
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
    if (superseded ? !inbox_end_plan(inbox, &previous, PLANLATCH_STATE_SUPERSEDED, plan,
                                     plan->created_at, error)
                   : !store_write(inbox->store, NULL, plan, error))
        return false;
    added.seq = store_added_seq(inbox->store);
    start_waiting(inbox, &added, waiter);
    return true;
}

static bool same_text(struct planlatch_text a, struct planlatch_text b) {
    return (!a.length && !b.length) || planlatch_text_equal(a, b);
}

static bool check_same_request(const struct planlatch_request *sent, enum planlatch_via via,
                               const struct planlatch_plan *known, struct planlatch_error *error) {
    /* First, so that the agent socket cannot test guesses at another plan's fields. */
    if (!inbox_may_touch(via, known))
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
        return inbox_end_plan(inbox, stored, PLANLATCH_STATE_SUPERSEDED, NULL, now, error);
    if (now >= plan_expiry(&stored->plan))
        return inbox_end_plan(inbox, stored, PLANLATCH_STATE_EXPIRED, NULL, now, error);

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
    if (!waiter->plan && inbox_deliver(inbox, waiter, &stored->plan) &&
        inbox_record_delivery(inbox, stored))
        inbox_announce(inbox, INBOX_UPDATED, &stored->plan);
    return true;
}

bool inbox_request(struct inbox *inbox, const struct planlatch_request *request,
                   enum planlatch_via via, struct waiter *waiter, int64_t now,
                   struct planlatch_error *error) {
    AUTO_STORED struct stored_plan known = {0};
    if (!inbox_load_plan(inbox, request->request_id, &known, error))
        return false;
    if (known.found)
        return store_load_texts(inbox->store, &known, error) &&
               check_same_request(request, via, &known.plan, error) &&
               rejoin(inbox, &known, waiter, now, error);
    struct planlatch_plan plan = {
        .request = *request, .state = PLANLATCH_STATE_PENDING, .via = via, .created_at = now};
    return add_plan(inbox, &plan, waiter, error);
}
