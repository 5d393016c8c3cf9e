/* The steps of a plan's life, for the inbox's own files. */
#pragma once

#include "inbox.h"

struct inbox {
    struct store *store;
    struct inbox_listener listener;
    struct pending_table pending;
    int64_t next_tick; /* no pending plan is due before this */
};

void inbox_announce(struct inbox *inbox, enum inbox_event event, const struct planlatch_plan *plan);
bool inbox_deliver(struct inbox *inbox, struct waiter *waiter, const struct planlatch_plan *plan);

/* True if the record changed. A failure here is only logged: the agent has its answer. */
bool inbox_record_delivery(struct inbox *inbox, struct stored_plan *stored);

/* Every way a plan can end passes through here. A successor is stored in the same transaction. */
bool inbox_end_plan(struct inbox *inbox, struct stored_plan *stored, enum planlatch_state state,
                    const struct planlatch_plan *successor, int64_t now,
                    struct planlatch_error *error);

bool inbox_end_overdue(struct inbox *inbox, struct stored_plan *stored, int64_t now,
                       struct planlatch_error *error);
void inbox_schedule(struct inbox *inbox, const struct pending *pending);

/* From the table if it is pending, else from the store. */
bool inbox_load_plan(struct inbox *inbox, struct planlatch_text request_id,
                     struct stored_plan *stored, struct planlatch_error *error);

bool inbox_may_touch(enum planlatch_via caller, const struct planlatch_plan *plan);
