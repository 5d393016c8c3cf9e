#include "reporter.h"

#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "origin.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <planlatch/client.h>

#define RETRY_MS 500
#define MESSAGE_BYTES_MAX 8192

struct reporter {
    uv_timer_t retry;
    const char *socket;
    json_t *told;                    /* as the adapter gave it */
    json_t *params;                  /* as the daemon gets it */
    struct planlatch_client *client; /* NULL while the daemon is away */
    struct fd_watch *watch;
};

struct reporter *reporter_new(uv_loop_t *loop, const char *socket) {
    struct reporter *reporter = alloc_zeroed(1, sizeof *reporter);
    reporter->socket = socket;
    uv_timer_init(loop, &reporter->retry);
    reporter->retry.data = reporter;
    return reporter;
}

static void hang_up(struct reporter *reporter) {
    fd_watch_free(TAKE(reporter->watch));
    planlatch_client_free(TAKE(reporter->client));
}

void reporter_free(struct reporter *reporter) {
    if (!reporter)
        return;
    hang_up(reporter);
    json_decref(reporter->told);
    json_decref(reporter->params);
    loop_close_and_free((uv_handle_t *)&reporter->retry);
}

static void send_report(struct reporter *reporter);

static void on_retry(uv_timer_t *timer) {
    send_report(timer->data);
}

static void try_later(struct reporter *reporter) {
    hang_up(reporter);
    uv_timer_start(&reporter->retry, on_retry, RETRY_MS, 0);
}

/* Writes what is queued, and drops the replies: nothing could be done about a refusal. */
static void exchange(void *context) {
    struct reporter *reporter = context;
    json_t *reply = NULL;
    while (planlatch_client_receive(reporter->client, &reply, 0, NULL)) {
        if (!reply) {
            fd_watch_set(reporter->watch, planlatch_client_pollfd(reporter->client).events);
            return;
        }
        json_decref(TAKE(reply));
    }
    try_later(reporter);
}

static bool dial(struct reporter *reporter) {
    reporter->client = planlatch_client_connect(reporter->socket, NULL);
    if (reporter->client)
        reporter->watch = fd_watch_new(
            reporter->retry.loop, planlatch_client_pollfd(reporter->client).fd, exchange, reporter);
    return reporter->client != NULL;
}

static void send_report(struct reporter *reporter) {
    uv_timer_stop(&reporter->retry);
    if ((reporter->client || dial(reporter)) &&
        planlatch_client_send(reporter->client, "session.report", json_incref(reporter->params),
                              NULL))
        exchange(reporter);
    else
        try_later(reporter);
}

void reporter_tell(struct reporter *reporter, const json_t *report) {
    if (json_equal(report, reporter->told))
        return;
    json_t *params = alloc_check(json_copy((json_t *)report));
    origin_add(params);
    origin_add_agent(params);
    origin_add_prompt(params, fields_peek(report, "prompt"));
    fields_put_text(params, "message", text_cut(fields_peek(report, "message"), MESSAGE_BYTES_MAX));
    fields_put_new(params, "untilHangup", json_true());
    bool keeps_state =
        planlatch_text_equal(fields_peek(report, "state"), fields_peek(reporter->told, "state"));
    fields_put_new(params, "since",
                   keeps_state ? json_incref(json_object_get(reporter->params, "since"))
                               : planlatch_time_encode(planlatch_time_now()));
    json_decref(reporter->told);
    json_decref(reporter->params);
    reporter->told = json_deep_copy(report);
    reporter->params = params;
    send_report(reporter);
}
