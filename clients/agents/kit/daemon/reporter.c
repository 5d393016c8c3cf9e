#include "reporter.h"

#include "clients/base/daemon/loop_link.h"
#include "origin.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "reports.h"

#define MESSAGE_BYTES_MAX 8192

struct reporter {
    uv_loop_t *loop;
    const char *socket;
    reporter_listener *listener;
    void *context;
    json_t *given;          /* as the adapter gave it */
    json_t *params;         /* as the daemon gets it */
    struct loop_link *link; /* NULL until the first report, and after one that was refused */
};

struct reporter *reporter_new(uv_loop_t *loop, const char *socket, reporter_listener *listener,
                              void *context) {
    struct reporter *reporter = alloc_zeroed(1, sizeof *reporter);
    *reporter =
        (struct reporter){.loop = loop, .socket = socket, .listener = listener, .context = context};
    return reporter;
}

void reporter_free(struct reporter *reporter) {
    if (!reporter)
        return;
    loop_link_free(reporter->link);
    json_decref(reporter->given);
    json_decref(reporter->params);
    free(reporter);
}

static void on_link(void *context, enum planlatch_link_event event, json_t *message,
                    const struct planlatch_error *error) {
    (void)error; /* nobody could act on a failure, and the next report may fare better */
    struct reporter *reporter = context;
    if (event == PLANLATCH_LINK_FAILED)
        loop_link_free(TAKE(reporter->link));
    else if (event == PLANLATCH_LINK_TAKEN)
        reports_repeat_unheard(reporter->socket);
    else if (event == PLANLATCH_LINK_NOTIFICATION)
        reporter->listener(reporter->context, message);
}

/* With no heartbeat, so that an idle session never wakes. */
static void send_report(struct reporter *reporter) {
    json_t *params = json_incref(reporter->params);
    if (reporter->link)
        planlatch_link_update(loop_link_use(reporter->link), params);
    else
        reporter->link = loop_link_new(
            planlatch_link_open_patient(reporter->socket, "session.report", params, NULL),
            (struct loop_link_setup){reporter->loop, on_link, reporter,
                                     .sleeps_without_socket = true});
}

static bool keeps(const struct reporter *reporter, const json_t *report, const char *name) {
    return planlatch_text_equal(fields_peek(report, name), fields_peek(reporter->given, name));
}

static void put_time(const struct reporter *reporter, json_t *params, const char *name,
                     bool is_as_before) {
    fields_put_new(params, name,
                   is_as_before ? json_incref(json_object_get(reporter->params, name))
                                : planlatch_time_encode(planlatch_time_now()));
}

static bool changes_only_activity(const struct reporter *reporter, const json_t *report) {
    json_auto_t *expected = json_copy(reporter->given);
    return json_object_set(expected, "activity", json_object_get(report, "activity")) == 0 &&
           json_equal(expected, report);
}

static json_t *whole_params(const json_t *report) {
    json_t *params = alloc_check(json_copy((json_t *)report));
    origin_add(params);
    origin_add_agent(params);
    origin_add_prompt(params, fields_peek(report, "prompt"));
    fields_put_text(params, "message", text_cut(fields_peek(report, "message"), MESSAGE_BYTES_MAX));
    fields_put_new(params, "untilHangup", json_true());
    return params;
}

void reporter_update(struct reporter *reporter, const json_t *report) {
    if (json_equal(report, reporter->given))
        return;
    /* The activity changes twice for each tool call, and an agent may be waiting meanwhile. */
    json_t *params = changes_only_activity(reporter, report)
                         ? alloc_check(json_copy(reporter->params))
                         : whole_params(report);
    bool keeps_state = keeps(reporter, report, "state");
    put_time(reporter, params, "since", keeps_state);
    if (json_object_set(params, "activity", json_object_get(report, "activity")) == 0)
        put_time(reporter, params, "activeAt", keeps_state && keeps(reporter, report, "activity"));
    json_decref(reporter->given);
    json_decref(reporter->params);
    reporter->given = json_deep_copy(report);
    reporter->params = params;
    send_report(reporter);
}
