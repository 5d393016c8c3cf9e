#include "reports.h"

#include "clients/agents/kit/items/blocked_prompt.h"
#include "origin.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <planlatch/client.h>
#include <planlatch/response.h>

/* After one wait in vain, calls are sent without waiting for this long, so that waits do not add
 * up. */
#define IMPATIENT_MS 5000

#define BLOCKED_PROMPT_BYTES_MAX ((size_t)1 << 20)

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

/* A response that cannot be read is left out of the record: the plan must go all the same. */
static json_t *cancel_params(enum kind kind, const char *request_id,
                             const json_t *answered_elsewhere) {
    if (kind == KIND_PLAN && !planlatch_response_decode_lenient(&(struct planlatch_response){0},
                                                                answered_elsewhere, NULL))
        answered_elsewhere = NULL;
    return json_pack("{ss sO*}", "requestId", request_id, "answeredElsewhere", answered_elsewhere);
}

static json_t *confirm_params(const char *request_id, const char *failure) {
    return json_pack("{ss sb ss*}", "requestId", request_id, "applied", !failure, "reason",
                     failure);
}

void tell_confirm(const char *socket, const char *request_id, const char *failure) {
    tell(socket, "item.confirm", confirm_params(request_id, failure));
}

void tell_report(const char *socket, const json_t *report) {
    json_t *params = alloc_check(json_deep_copy(report));
    origin_add(params);
    blocked_prompt_remove_from_report(params, fields_peek(report, "prompt"));
    /* A part of a prompt is no use to copy, and the outcome must fit in a line. */
    if (fields_peek(params, "prompt").length > BLOCKED_PROMPT_BYTES_MAX)
        json_object_del(params, "prompt");
    tell(socket, "prompt.report", params);
}

void tell_withdrawal(struct planlatch_link *link, enum kind kind, const char *request_id,
                     const json_t *answered_elsewhere) {
    json_auto_t *result = planlatch_link_call(link, "item.cancel",
                                              cancel_params(kind, request_id, answered_elsewhere),
                                              TELL_TIMEOUT_MS, NULL);
    /* It may have been answered a moment ago, and that answer now goes nowhere. */
    if (json_is_false(json_object_get(result, "success")))
        json_decref(planlatch_link_call(link, "item.confirm",
                                        confirm_params(request_id, TELL_TOO_LATE), TELL_TIMEOUT_MS,
                                        NULL));
}
