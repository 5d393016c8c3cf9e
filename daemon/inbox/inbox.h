/* The life of a plan, as a state machine with no socket and no clock: callers pass the time.
 *
 * Every change is committed to the store before the table changes or a listener hears of it, so a
 * failed call leaves nothing to undo. Listeners must not call back into the inbox. */
#pragma once

#include "daemon/store/plans.h"
#include "pending.h"

#define INBOX_GRACE_MS 30000

enum inbox_event {
    INBOX_REQUESTED, /* the plan is pending, and has its text */
    INBOX_COMPLETED,
    INBOX_UPDATED,
};

struct inbox_listener {
    void *context;
    void (*announce)(void *context, enum inbox_event event, const struct planlatch_plan *plan);
    /* Hands a waiter back with its result. True if that was written out at once; otherwise call
     * inbox_mark_delivered when it has been. */
    bool (*deliver)(void *context, struct waiter *waiter, const struct planlatch_result *result);
};

struct inbox_answer {
    struct planlatch_text request_id;
    struct planlatch_response response;
    json_t *comments;
    struct planlatch_text edited_plan;
    struct planlatch_text by_name;
    int64_t by_pid;
};

/* A plan by its id or, when that is absent, the latest of a session. */
struct inbox_target {
    struct planlatch_text request_id, agent, session_id;
    enum planlatch_via via; /* the caller's socket */
};

struct inbox;

/* Plans that the store has as pending stay so for the grace period, with no waiter. */
struct inbox *inbox_new(struct store *store, struct inbox_listener listener, int64_t grace_ms,
                        int64_t now, struct planlatch_error *error);

/* Changes no plan's state. Every waiter must have left. */
void inbox_free(struct inbox *inbox);
size_t inbox_pending_count(const struct inbox *inbox);

/* On success the waiter is the inbox's until it is delivered, which may be at once, or leaves. */
bool inbox_request(struct inbox *inbox, const struct planlatch_request *request,
                   enum planlatch_via via, struct waiter *waiter, int64_t now,
                   struct planlatch_error *error);

/* A plan that loses its last waiter can no longer be answered; the next tick records that. */
void inbox_leave(struct inbox *inbox, struct waiter *waiter, int64_t now);

/* In these three, *success is false when the plan is unknown or in the wrong state. *record is the
 * plan's brief record, or NULL when it is unknown. */
bool inbox_respond(struct inbox *inbox, const struct inbox_answer *answer, int64_t now,
                   bool *success, json_t **record, struct planlatch_error *error);
bool inbox_cancel(struct inbox *inbox, const struct inbox_target *target,
                  const struct planlatch_response *answered_elsewhere, int64_t now, bool *success,
                  struct planlatch_error *error);
bool inbox_confirm(struct inbox *inbox, const struct inbox_target *target, bool applied,
                   struct planlatch_text reason, bool *success, struct planlatch_error *error);

void inbox_mark_delivered(struct inbox *inbox, struct planlatch_text request_id);

/* Ends some of the plans whose time has come. Call it again at inbox_next_tick, which may be in the
 * past, or TIME_NEVER. */
void inbox_tick(struct inbox *inbox, int64_t now);
int64_t inbox_next_tick(const struct inbox *inbox);
