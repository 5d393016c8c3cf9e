#include "tell.h"

#include "origin.h"

#include <planlatch/client.h>

static void tell(const char *socket, const char *method, json_t *params) {
    struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    json_decref(client ? planlatch_client_call(client, method, params, TELL_TIMEOUT_MS, NULL)
                       : params);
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
