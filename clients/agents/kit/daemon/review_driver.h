/* Runs one review (review.h) on a libuv loop. It asks the daemon and makes the reports; the adapter
 * does what only it can, through the functions below, and feeds back what it learns. */
#pragma once

#include "asking.h"
#include "review.h"

/* Each of these may call review_driver_feed or review_driver_free at once, or leave it for later.
 * Their arguments last until the driver is fed or freed. */
struct review_adapter {
    /* For plans alone. Feed REVIEW_TEXT or REVIEW_TEXT_IS_OURS. */
    void (*read_text)(void *context, const struct planlatch_result *result);
    /* Feed REVIEW_APPLIED, REVIEW_CHANGED or REVIEW_HANDED_OVER. `approved` is the text that an
     * approval covers. */
    void (*apply)(void *context, const struct planlatch_result *result,
                  struct planlatch_text approved);
    /* The daemon has been away for `outage_ms`. The review goes on unless it is fed a failure. */
    void (*outage)(void *context);
    /* Called once, and last. `failure` is NULL if the agent got its answer through planlatch. */
    void (*finish)(void *context, const char *failure);
};

struct review_setup {
    uv_loop_t *loop;
    const char *socket; /* NULL for the default */
    struct asking_limits limits;
    const struct review_adapter *adapter;
    void *context;
};

struct review_driver;

/* Asks with `params`, as asking_start does; any planContent is the text under review.
 * The adapter is first called from the loop, also when the daemon cannot be reached. */
struct review_driver *review_driver_start(const struct review_setup *setup, const json_t *params);

/* Takes NULL. It reports nothing: to end a review that is not over, feed REVIEW_MOVED_ON first. */
void review_driver_free(struct review_driver *driver);

/* What the event points to need only last for the call. */
void review_driver_feed(struct review_driver *driver, struct review_event event);

/* The id of the item that was last asked. */
const char *review_driver_id(const struct review_driver *driver);

/* Its result as asking_result_json gives it, with `answer` or `keepMode`. NULL until it has one. */
const json_t *review_driver_result(const struct review_driver *driver);

/* Whether an item waits for an answer. False from the start if the review is about to fail. */
bool review_driver_is_asking(const struct review_driver *driver);
