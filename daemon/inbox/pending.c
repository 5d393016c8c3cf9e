#include "pending.h"

#include "proto/alloc.h"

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

bool pending_has_room(const struct pending_table *table, size_t bytes,
                      const struct pending *leaving, struct planlatch_error *error) {
    if (!leaving && pending_count(table) >= PENDING_PLANS_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "%d plans are pending already, which is the limit",
                              PENDING_PLANS_MAX);
    if (table->bytes - (leaving ? leaving->bytes : 0) + bytes > PENDING_BYTES_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "this plan would take the pending text past its limit of %zu MiB",
                              PENDING_BYTES_MAX >> 20);
    return true;
}

struct pending *pending_add(struct pending_table *table, struct planlatch_text id, size_t bytes,
                            int64_t expires_at) {
    struct pending *plan = alloc_zeroed(1, sizeof *plan + id.length + 1);
    memcpy(plan->id, id.data, id.length);
    plan->bytes = bytes;
    plan->expires_at = expires_at;
    plan->abandoned_at = TIME_NEVER;
    HASH_ADD_KEYPTR(by_id, table->plans, plan->id, id.length, plan);
    table->bytes += bytes;
    return plan;
}

void pending_remove(struct pending_table *table, struct pending *plan) {
    assert(!plan->waiters);
    table->bytes -= plan->bytes;
    HASH_DELETE(by_id, table->plans, plan);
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

int64_t pending_due(const struct pending *plan) {
    return plan->expires_at < plan->abandoned_at ? plan->expires_at : plan->abandoned_at;
}
