/* The table of pending plans. It holds all of each but its content, so that an answer reads
 * nothing. */
#pragma once

#include "daemon/store/plans.h"
#include <uthash.h>

#define PENDING_PLANS_MAX 10000
#define PENDING_BYTES_MAX ((size_t)256 << 20)
/* Of that, all but planContent. Every UI gets all of it on registering, and must not choke. */
#define PENDING_BRIEF_BYTES_MAX ((size_t)32 << 20)

#define TIME_NEVER INT64_MAX

/* One call that waits for a plan. Its owner embeds it, zeroed. */
struct waiter {
    struct pending *plan; /* NULL unless it is waiting */
    struct waiter *prev, *next;
};

struct pending {
    struct stored_plan stored;
    struct waiter *waiters;
    int64_t abandoned_at; /* TIME_NEVER while anyone waits */
    UT_hash_handle by_id;
};

struct pending_table {
    struct pending *plans;
    size_t bytes, brief_bytes;
};

size_t pending_count(const struct pending_table *table);
struct pending *pending_find(const struct pending_table *table, struct planlatch_text id);

/* Whether the plan fits, once `leaving` (which may be NULL) has gone. */
bool pending_has_room(const struct pending_table *table, const struct stored_plan *stored,
                      const struct pending *leaving, struct planlatch_error *error);
struct pending *pending_add(struct pending_table *table, const struct stored_plan *stored);
void pending_remove(struct pending_table *table, struct pending *plan);

void pending_join(struct pending *plan, struct waiter *waiter);
void pending_leave(struct waiter *waiter);

int64_t plan_expiry(const struct planlatch_plan *plan);

/* When the plan ends unless something happens first. */
int64_t pending_due(const struct pending *plan);
