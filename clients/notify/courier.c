#include "courier.h"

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
#define REVIEW_MS (RETRY_LONGEST_MS + 15000)

#define QUOTA_FIX "wait for midnight UTC, or use a paid plan or a server of your own"

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void describe(const struct courier *courier, json_t *findings) {
    int64_t now = planlatch_time_now(), left = quota_left(&courier->quota, now);
    int64_t wait_ms = quota_wait_ms(&courier->quota, QUOTA_FOR_NEWS, now);
    const char *cause = courier->last_push.error.message;
    if (courier->last_push.outcome == ERRAND_FAILED)
        service_status_add(findings, "check the network, the server and the topic's URL",
                           "they fail, and are being tried again: %s", cause);
    else if (courier->last_push.outcome == ERRAND_REFUSED)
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
    else if (courier->quota.noted_at)
        service_status_add(findings, NULL,
                           "the server takes them; left of today's quota: %" PRId64 "%s", left,
                           wait_ms ? ", so they go in batches" : "");
    else
        service_status_add(findings, NULL, "none has been sent yet");
}

static void on_review(uv_timer_t *timer) {
    struct courier *courier = timer->data;
    if (courier->last_push.outcome == ERRAND_FAILED && !courier->is_busy)
        courier_start(courier, (struct errand){.kind = ERRAND_CHECK});
    courier_report(courier);
}

void courier_report(struct courier *courier) {
    /* A second watcher of the same topic leaves the reports to the first. */
    AUTO_FREE char *socket_path = planlatch_socket_path(courier->socket, NULL);
    AUTO_FREE char *service = alloc_format("pushes %s", courier->topic.alias);
    if (!courier->status.path && socket_path)
        service_status_open(&courier->status, socket_path, service, NULL);
    json_auto_t *findings = json_array();
    describe(courier, findings);
    if (courier->status.path)
        service_status_write(&courier->status, findings);
    /* These two problems can end with no push to show it. */
    if (courier->last_push.outcome == ERRAND_FAILED ||
        quota_wait_ms(&courier->quota, QUOTA_FOR_NEWS, planlatch_time_now()))
        uv_timer_start(courier->review, on_review, REVIEW_MS, 0);
}

int64_t courier_push_wait_ms(const struct courier *courier, enum quota_use use) {
    int64_t now = planlatch_time_now(), wait_ms = quota_wait_ms(&courier->quota, use, now);
    /* A quota may be raised, or the machine's address may change, and a refusal costs nothing. */
    if (use == QUOTA_FOR_NEWS && !quota_left(&courier->quota, now))
        wait_ms = smaller(wait_ms, courier->quota.noted_at + RETRY_REFUSED_MS - now);
    int64_t retry_ms = deadline_left(courier->retry_at);
    return wait_ms > retry_ms ? wait_ms : retry_ms;
}

int64_t courier_withdrawal_wait_ms(const struct courier *courier) {
    return deadline_left(courier->withdraw_at);
}

bool courier_can_withdraw(const struct courier *courier) {
    return !quota_wait_ms(&courier->quota, QUOTA_FOR_EXTRAS, planlatch_time_now());
}

static void note_push(struct courier *courier, const struct errand_result *result) {
    static const char *const retries[] = {[ERRAND_FAILED] = "",
                                          [ERRAND_REFUSED] = " in 15 minutes",
                                          [ERRAND_OVER_QUOTA] = " within 15 minutes"};
    courier->last_push = *result;
    int64_t longer_ms = courier->retry_ms ? courier->retry_ms * 2 : RETRY_FIRST_MS;
    courier->retry_ms = result->outcome == ERRAND_FAILED    ? smaller(longer_ms, RETRY_LONGEST_MS)
                        : result->outcome == ERRAND_REFUSED ? RETRY_REFUSED_MS
                                                            : 0;
    courier->retry_at = deadline_in(courier->retry_ms);
    if (result->outcome != ERRAND_DONE)
        complain("a push failed, and will be tried again%s: %s", retries[result->outcome],
                 result->error.message);
}

static void note_quota(struct quota *quota, const struct errand_result *result) {
    int64_t now = planlatch_time_now();
    if (result->outcome == ERRAND_OVER_QUOTA)
        quota_note(quota, 0, now);
    else if (result->outcome == ERRAND_DONE)
        quota_note(quota,
                   result->messages_left >= 0 ? result->messages_left : quota_left(quota, now) - 1,
                   now);
}

static void run_on_worker(uv_work_t *work) {
    struct courier *courier = work->data;
    courier->result = topic_run(&courier->topic, &courier->errand);
}

static void on_ended(uv_work_t *work, int status) {
    (void)status;
    struct courier *courier = work->data;
    const struct errand *errand = &courier->errand;
    const struct errand_result *result = &courier->result;
    if (errand->kind != ERRAND_CHECK)
        note_quota(&courier->quota, result);
    if (errand->kind == ERRAND_PUSH)
        note_push(courier, result);
    else if (errand->kind == ERRAND_WITHDRAW && result->outcome == ERRAND_FAILED)
        courier->withdraw_at = deadline_in(RETRY_LONGEST_MS);
    else if (errand->kind == ERRAND_CHECK && result->outcome != ERRAND_FAILED)
        courier->last_push = (struct errand_result){.outcome = ERRAND_DONE};
    free(TAKE(courier->errand.message));
    free(TAKE(courier->errand.link));
    courier->is_busy = false;
    courier_report(courier);
    courier->listener(courier->context, errand, result);
}

void courier_start(struct courier *courier, struct errand errand) {
    courier->errand = errand;
    courier->is_busy = true;
    uv_queue_work(courier->review->loop, &courier->work, run_on_worker, on_ended);
}

bool courier_open(struct courier *courier, uv_loop_t *loop, const char *topic, const char *socket,
                  courier_listener *listener, void *context, struct planlatch_error *error) {
    *courier = (struct courier){.listener = listener,
                                .context = context,
                                .socket = socket,
                                .review = alloc_zeroed(1, sizeof(uv_timer_t)),
                                .work.data = courier};
    courier->review->data = courier;
    uv_timer_init(loop, courier->review);
    return topic_open(&courier->topic, topic, error);
}

static void on_review_closed(uv_handle_t *timer) {
    free(timer);
}

void courier_close(struct courier *courier) {
    while (courier->is_busy)
        uv_run(courier->review->loop, UV_RUN_ONCE);
    uv_close((uv_handle_t *)courier->review, on_review_closed);
    service_status_close(&courier->status);
    topic_deinit(&courier->topic);
}
