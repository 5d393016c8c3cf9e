/* Takes one errand at a time to an ntfy topic, on a worker. It says when the next may go, given the
 * quota and the last failure, and tells doctor and the inboxes how that stands. */
#pragma once

#include "clients/base/services/service_status.h"
#include "quota.h"
#include "topic.h"

#include <uv.h>

/* Called as each errand ends. One that checks whether the server is back is the courier's own. */
typedef void courier_listener(void *context, const struct errand *errand,
                              const struct errand_result *result);

struct courier {
    struct topic topic;
    bool is_busy;

    /* The rest is private. */
    courier_listener *listener;
    void *context;
    const char *socket;
    struct service_status status;
    struct quota quota;
    struct errand_result last_push;
    int64_t retry_ms, retry_at, withdraw_at;
    uv_timer_t *review;
    uv_work_t work;
    struct errand errand; /* the worker has these two while it is busy */
    struct errand_result result;
};

/* `topic` is as topic_open takes it, and `socket` is the daemon's, or NULL. Call courier_close
 * either way. */
bool courier_open(struct courier *courier, uv_loop_t *loop, const char *topic, const char *socket,
                  courier_listener *listener, void *context, struct planlatch_error *error);

/* Runs the loop until the errand under way has ended. */
void courier_close(struct courier *courier);

/* Tells doctor and the inboxes how things stand. Call it whenever the daemon has come. */
void courier_report(struct courier *courier);

/* How long a push, or a withdrawal, must wait. */
int64_t courier_push_wait_ms(const struct courier *courier, enum quota_use use);
int64_t courier_withdrawal_wait_ms(const struct courier *courier);

/* Whether the quota can spare a withdrawal. */
bool courier_can_withdraw(const struct courier *courier);

/* Takes over the errand's texts. It must not be busy. */
void courier_start(struct courier *courier, struct errand errand);
