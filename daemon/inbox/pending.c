#include "pending.h"

#include "daemon/store/brief.h"
#include "proto/support/alloc.h"

#include <assert.h>
#include <utlist.h>

size_t pending_count(const struct pending_table *table) {
    return HASH_CNT(by_id, table->plans);
}

struct pending *pending_find(const struct pending_table *table, struct planlatch_text id) {
    struct pending *plan = NULL;
    if (id.data)
        HASH_FIND(by_id, table->plans, id.data, id.length, plan);
    return plan;
}

/* Every text counts, or the limit could be dodged by moving the plan into another field. */
static size_t text_bytes(const struct stored_plan *stored) {
    return stored->content_length + brief_text_bytes(&stored->plan);
}

bool pending_has_room(const struct pending_table *table, const struct stored_plan *stored,
                      const struct pending *leaving, struct planlatch_error *error) {
    if (!leaving && pending_count(table) >= PENDING_PLANS_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "%d plans are pending already, which is the limit",
                              PENDING_PLANS_MAX);
    if (table->bytes - (leaving ? text_bytes(&leaving->stored) : 0) + text_bytes(stored) >
        PENDING_BYTES_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "this plan would take the pending text past its limit of %zu MiB",
                              PENDING_BYTES_MAX >> 20);
    if (table->brief_bytes - (leaving ? brief_text_bytes(&leaving->stored.plan) : 0) +
            brief_text_bytes(&stored->plan) >
        PENDING_BRIEF_BYTES_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "this plan would take the pending summaries, notes and names past "
                              "their limit of %zu MiB",
                              PENDING_BRIEF_BYTES_MAX >> 20);
    return true;
}

struct pending *pending_add(struct pending_table *table, const struct stored_plan *stored) {
    struct pending *plan = alloc_zeroed(1, sizeof *plan);
    plan->stored = stored_plan_copy(stored);
    plan->abandoned_at = TIME_NEVER;
    struct planlatch_text id = plan->stored.plan.request.request_id;
    HASH_ADD_KEYPTR(by_id, table->plans, id.data, id.length, plan);
    table->bytes += text_bytes(stored);
    table->brief_bytes += brief_text_bytes(&stored->plan);
    return plan;
}

void pending_remove(struct pending_table *table, struct pending *plan) {
    assert(!plan->waiters);
    table->bytes -= text_bytes(&plan->stored);
    table->brief_bytes -= brief_text_bytes(&plan->stored.plan);
    HASH_DELETE(by_id, table->plans, plan);
    stored_plan_deinit(&plan->stored);
    free(plan);
}

void pending_join(struct pending *plan, struct waiter *waiter) {
    waiter->plan = plan;
    plan->abandoned_at = TIME_NEVER;
    DL_APPEND(plan->waiters, waiter);
}

void pending_leave(struct waiter *waiter) {
    DL_DELETE(waiter->plan->waiters, waiter);
    waiter->plan = NULL;
}

int64_t plan_expiry(const struct planlatch_plan *plan) {
    return plan->request.timeout_ms ? plan->created_at + plan->request.timeout_ms : TIME_NEVER;
}

int64_t pending_due(const struct pending *plan) {
    int64_t expiry = plan_expiry(&plan->stored.plan);
    return expiry < plan->abandoned_at ? expiry : plan->abandoned_at;
}
