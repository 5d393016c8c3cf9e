/* Takes one request at a time to an ntfy topic, on a worker. It says when the next may go, given
 * the quota and the last failure, and tells doctor and the inboxes how that stands. */
#pragma once

#include "clients/base/services/service_status.h"
#include "quota.h"
#include "topic.h"

#include <uv.h>

/* Called as each request ends. One that checks whether the server is back is the sender's own. */
typedef void sender_listener(void *context, const struct topic_request *request,
                             const struct topic_result *result);

struct sender {
    struct topic topic;
    bool is_busy;

    /* The rest is private. */
    sender_listener *listener;
    void *context;
    const char *socket;
    struct service_status status;
    struct quota quota;
    struct topic_result last_push;
    int64_t retry_ms, retry_at, withdraw_at;
    uv_timer_t *recheck;
    uv_work_t work;
    struct topic_request request; /* the worker has these two while it is busy */
    struct topic_result result;
};

/* `topic` is as topic_open takes it, and `socket` is the daemon's, or NULL. Call sender_close
 * either way. */
bool sender_open(struct sender *sender, uv_loop_t *loop, const char *topic, const char *socket,
                 sender_listener *listener, void *context, struct planlatch_error *error);

/* Runs the loop until the request under way has ended. */
void sender_close(struct sender *sender);

/* Tells doctor and the inboxes how things stand. Call it whenever the daemon has come. */
void sender_report(struct sender *sender);

/* How long a push, or a withdrawal, must wait. */
int64_t sender_push_wait_ms(const struct sender *sender, enum quota_use use);
int64_t sender_withdrawal_wait_ms(const struct sender *sender);

/* Whether the quota can spare a withdrawal. */
bool sender_can_withdraw(const struct sender *sender);

/* Takes over the request's texts. It must not be busy. */
void sender_start(struct sender *sender, struct topic_request request);
