#include "tell.h"

#include "origin.h"
#include "proto/support/deadline.h"

#include <planlatch/client.h>

/* After one wait in vain, calls are sent without waiting for this long, so that waits do not add
 * up. */
#define IMPATIENT_MS 5000

static void tell(const char *socket, const char *method, json_t *params) {
    static int64_t impatient_until;
    struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    if (!client) {
        json_decref(params);
        return;
    }
    int timeout_ms = deadline_left(impatient_until) ? 0 : TELL_TIMEOUT_MS;
    json_auto_t *result = planlatch_client_call(client, method, params, timeout_ms, NULL);
    if (!result && timeout_ms)
        impatient_until = deadline_in(IMPATIENT_MS);
    planlatch_client_free(client);
}

json_t *tell_cancel_params(const char *request_id,
                           const struct planlatch_response *answered_elsewhere) {
    return json_pack("{ss so*}", "requestId", request_id, "answeredElsewhere",
                     answered_elsewhere ? planlatch_response_encode(answered_elsewhere) : NULL);
}

void tell_cancel(const char *socket, const char *request_id,
                 const struct planlatch_response *answered_elsewhere) {
    tell(socket, "plan.cancel", tell_cancel_params(request_id, answered_elsewhere));
}

json_t *tell_confirm_params(const char *request_id, const char *failure) {
    return json_pack("{ss sb ss*}", "requestId", request_id, "applied", !failure, "reason",
                     failure);
}

void tell_confirm(const char *socket, const char *request_id, const char *failure) {
    tell(socket, "plan.confirm", tell_confirm_params(request_id, failure));
}

void tell_report(const char *socket, const struct planlatch_report *report) {
    struct origin origin;
    origin_find(&origin);
    struct planlatch_report full = *report;
    full.host = planlatch_text_of(origin.host);
    if (!full.cwd.data)
        full.cwd = planlatch_text_of(origin.cwd);
    tell(socket, "prompt.report", planlatch_report_encode(&full));
}

void tell_withdrawal(struct planlatch_link *link, const char *request_id,
                     const struct planlatch_response *answered_elsewhere) {
    json_auto_t *result =
        planlatch_link_call(link, "plan.cancel", tell_cancel_params(request_id, answered_elsewhere),
                            TELL_TIMEOUT_MS, NULL);
    /* It may have been answered a moment ago, and that answer now goes nowhere. */
    if (json_is_false(json_object_get(result, "success")))
        json_decref(planlatch_link_call(link, "plan.confirm",
                                        tell_confirm_params(request_id, TELL_TOO_LATE),
                                        TELL_TIMEOUT_MS, NULL));
}
