#include "sender.h"

#include "clients/base/complain.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <inttypes.h>
#include <planlatch/paths.h>
#include <planlatch/value.h>

#define MINUTE_MS ((int64_t)60 * 1000)
#define RETRY_FIRST_MS 1000
#define RETRY_LONGEST_MS MINUTE_MS
/* Only a change at the server can mend these, and ntfy punishes repeated wrong tokens. */
#define RETRY_REFUSED_MS (15 * MINUTE_MS)
/* Longer than a retry's wait, so that the server is checked only once nothing is being retried. */
#define RECHECK_MS (RETRY_LONGEST_MS + 15000)

#define QUOTA_FIX "wait for midnight UTC, or use a paid plan or a server of your own"

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void describe(const struct sender *sender, json_t *findings) {
    int64_t now = planlatch_time_now(), left = quota_left(&sender->quota, now);
    int64_t wait_ms = quota_wait_ms(&sender->quota, QUOTA_FOR_NEWS, now);
    const char *cause = sender->last_push.error.message;
    if (sender->last_push.outcome == TOPIC_FAILED)
        service_status_add(findings, "check the network, the server and the topic's URL",
                           "they fail, and are being tried again: %s", cause);
    else if (sender->last_push.outcome == TOPIC_REFUSED)
        service_status_add(findings, "mend that, and restart planlatch-push or 'planlatch watch'",
                           "they are refused: %s", cause);
    else if (!left)
        service_status_add(findings, QUOTA_FIX,
                           "they have stopped, since the server's daily quota is used up");
    else if (wait_ms > QUOTA_PACE_MS)
        service_status_add(findings, QUOTA_FIX,
                           "the server's daily quota has only %" PRId64
                           " left, so the next waits up to %" PRId64 " minutes",
                           left, wait_ms / MINUTE_MS + 1);
    else if (sender->quota.noted_at)
        service_status_add(findings, NULL,
                           "the server takes them; left of today's quota: %" PRId64 "%s", left,
                           wait_ms ? ", so they go in batches" : "");
    else
        service_status_add(findings, NULL, "none has been sent yet");
}

static void on_recheck(uv_timer_t *timer) {
    struct sender *sender = timer->data;
    if (sender->last_push.outcome == TOPIC_FAILED && !sender->is_busy)
        sender_start(sender, (struct topic_request){.kind = TOPIC_CHECK});
    sender_report(sender);
}

void sender_report(struct sender *sender) {
    /* A second watcher of the same topic leaves the reports to the first. */
    AUTO_FREE char *socket_path = planlatch_socket_path(sender->socket, NULL);
    AUTO_FREE char *service = alloc_format("pushes %s", sender->topic.alias);
    if (!sender->status.path && socket_path)
        service_status_open(&sender->status, socket_path, service, NULL);
    json_auto_t *findings = json_array();
    describe(sender, findings);
    if (sender->status.path)
        service_status_write(&sender->status, findings);
    /* These two problems can end with no push to show it. */
    if (sender->last_push.outcome == TOPIC_FAILED ||
        quota_wait_ms(&sender->quota, QUOTA_FOR_NEWS, planlatch_time_now()))
        uv_timer_start(sender->recheck, on_recheck, RECHECK_MS, 0);
}

int64_t sender_push_wait_ms(const struct sender *sender, enum quota_use use) {
    int64_t now = planlatch_time_now(), wait_ms = quota_wait_ms(&sender->quota, use, now);
    /* A quota may be raised, or the machine's address may change, and a refusal costs nothing. */
    if (use == QUOTA_FOR_NEWS && !quota_left(&sender->quota, now))
        wait_ms = smaller(wait_ms, sender->quota.noted_at + RETRY_REFUSED_MS - now);
    int64_t retry_ms = deadline_left(sender->retry_at);
    return wait_ms > retry_ms ? wait_ms : retry_ms;
}

int64_t sender_withdrawal_wait_ms(const struct sender *sender) {
    return deadline_left(sender->withdraw_at);
}

bool sender_can_withdraw(const struct sender *sender) {
    return !quota_wait_ms(&sender->quota, QUOTA_FOR_EXTRAS, planlatch_time_now());
}

static void note_push(struct sender *sender, const struct topic_result *result) {
    static const char *const retries[] = {[TOPIC_FAILED] = "",
                                          [TOPIC_REFUSED] = " in 15 minutes",
                                          [TOPIC_OVER_QUOTA] = " within 15 minutes"};
    sender->last_push = *result;
    int64_t longer_ms = sender->retry_ms ? sender->retry_ms * 2 : RETRY_FIRST_MS;
    sender->retry_ms = result->outcome == TOPIC_FAILED    ? smaller(longer_ms, RETRY_LONGEST_MS)
                       : result->outcome == TOPIC_REFUSED ? RETRY_REFUSED_MS
                                                          : 0;
    sender->retry_at = deadline_in(sender->retry_ms);
    if (result->outcome != TOPIC_DONE)
        complain("a push failed, and will be tried again%s: %s", retries[result->outcome],
                 result->error.message);
}

static void note_quota(struct quota *quota, const struct topic_result *result) {
    int64_t now = planlatch_time_now();
    if (result->outcome == TOPIC_OVER_QUOTA)
        quota_note(quota, 0, now);
    else if (result->outcome == TOPIC_DONE)
        quota_note(quota,
                   result->messages_left >= 0 ? result->messages_left : quota_left(quota, now) - 1,
                   now);
}

static void run_on_worker(uv_work_t *work) {
    struct sender *sender = work->data;
    sender->result = topic_run(&sender->topic, &sender->request);
}

static void on_ended(uv_work_t *work, int status) {
    (void)status;
    struct sender *sender = work->data;
    const struct topic_request *request = &sender->request;
    const struct topic_result *result = &sender->result;
    if (request->kind != TOPIC_CHECK)
        note_quota(&sender->quota, result);
    if (request->kind == TOPIC_PUSH)
        note_push(sender, result);
    else if (request->kind == TOPIC_WITHDRAW && result->outcome == TOPIC_FAILED)
        sender->withdraw_at = deadline_in(RETRY_LONGEST_MS);
    else if (request->kind == TOPIC_CHECK && result->outcome != TOPIC_FAILED)
        sender->last_push = (struct topic_result){.outcome = TOPIC_DONE};
    free(TAKE(sender->request.message));
    free(TAKE(sender->request.link));
    sender->is_busy = false;
    sender_report(sender);
    sender->listener(sender->context, request, result);
}

void sender_start(struct sender *sender, struct topic_request request) {
    sender->request = request;
    sender->is_busy = true;
    uv_queue_work(sender->recheck->loop, &sender->work, run_on_worker, on_ended);
}

bool sender_open(struct sender *sender, uv_loop_t *loop, const char *topic, const char *socket,
                 sender_listener *listener, void *context, struct planlatch_error *error) {
    *sender = (struct sender){.listener = listener,
                              .context = context,
                              .socket = socket,
                              .recheck = alloc_zeroed(1, sizeof(uv_timer_t)),
                              .work.data = sender};
    sender->recheck->data = sender;
    uv_timer_init(loop, sender->recheck);
    return topic_open(&sender->topic, topic, error);
}

static void on_recheck_closed(uv_handle_t *timer) {
    free(timer);
}

void sender_close(struct sender *sender) {
    while (sender->is_busy)
        uv_run(sender->recheck->loop, UV_RUN_ONCE);
    uv_close((uv_handle_t *)sender->recheck, on_recheck_closed);
    service_status_close(&sender->status);
    topic_deinit(&sender->topic);
}
