/* Reading and writing one plan. */
#pragma once

#include "proto/support/cleanup.h"
#include "store.h"
#include <planlatch/plan.h>

/* A plan that was read from the store, and the memory that it points into. */
struct stored_plan {
    bool found;
    int64_t seq;
    size_t content_length;
    struct planlatch_plan plan; /* without planContent and editedPlan, until store_load_texts */
    json_t *record;
    char *strings, *content, *edited;
};

#define AUTO_STORED CLEANUP(stored_plan_deinit)

void stored_plan_deinit(struct stored_plan *stored);

/* A pending plan as store_load would give it, in memory of its own. */
struct stored_plan stored_plan_copy(const struct stored_plan *pending);

/* A missing plan is no failure: `found` is false. */
bool store_load(struct store *store, struct planlatch_text request_id, struct stored_plan *stored,
                struct planlatch_error *error);
bool store_load_latest(struct store *store, enum planlatch_via via, struct planlatch_text agent,
                       struct planlatch_text session_id, struct stored_plan *stored,
                       struct planlatch_error *error);

/* The oldest pending plan after `seq`. */
bool store_load_next_pending(struct store *store, int64_t seq, struct stored_plan *stored,
                             struct planlatch_error *error);
bool store_load_texts(struct store *store, struct stored_plan *stored,
                      struct planlatch_error *error);

/* In one transaction, rewrites one plan and adds another. Either may be NULL. */
bool store_write(struct store *store, const struct stored_plan *changed,
                 const struct planlatch_plan *added, struct planlatch_error *error);

/* Right after store_write: the seq of the plan that it added. */
int64_t store_added_seq(struct store *store);
