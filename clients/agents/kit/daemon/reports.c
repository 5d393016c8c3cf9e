#include "reports.h"

#include "clients/agents/kit/items/blocked_prompt.h"
#include "origin.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <planlatch/client.h>

/* After one wait in vain, calls are sent without waiting for this long, so that waits do not add
 * up. */
#define IMPATIENT_MS 5000

#define BLOCKED_PROMPT_BYTES_MAX ((size_t)1 << 20)

#define UNHEARD_MAX 64

/* The params of each item.confirm that the daemon was not seen to take. */
static json_t *unheard;

/* False if the daemon has not replied with a result. */
static bool call_briefly(const char *socket, const char *method, json_t *params) {
    static int64_t impatient_until;
    struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    if (!client) {
        json_decref(params);
        return false;
    }
    int timeout_ms = deadline_left(impatient_until) ? 0 : REPORTS_TIMEOUT_MS;
    json_auto_t *result = planlatch_client_call(client, method, params, timeout_ms, NULL);
    if (!result && timeout_ms)
        impatient_until = deadline_in(IMPATIENT_MS);
    planlatch_client_free(client);
    return result != NULL;
}

static void confirm(const char *socket, json_t *params) {
    if (call_briefly(socket, "item.confirm", json_incref(params)))
        return;
    unheard = unheard ? unheard : json_array();
    if (json_array_size(unheard) < UNHEARD_MAX)
        json_array_append(unheard, params);
}

void reports_repeat_unheard(const char *socket) {
    json_auto_t *earlier = TAKE(unheard);
    for (size_t i = 0; i < json_array_size(earlier); i++)
        confirm(socket, json_array_get(earlier, i));
}

void reports_confirm(const char *socket, const char *request_id, const char *failure) {
    json_auto_t *params =
        json_pack("{ss sb ss*}", "requestId", request_id, "applied", !failure, "reason", failure);
    confirm(socket, params);
}

void reports_attach(const char *socket, const char *request_id, json_t *work) {
    call_briefly(socket, "item.attach",
                 json_pack("{ss sO}", "requestId", request_id, "work", work));
}

void reports_prompt_outcome(const char *socket, const json_t *report) {
    json_t *params = alloc_check(json_deep_copy(report));
    origin_add(params);
    blocked_prompt_remove_from_report(params, fields_peek(report, "prompt"));
    /* A part of a prompt is no use to copy, and the outcome must fit in a line. */
    if (fields_peek(params, "prompt").length > BLOCKED_PROMPT_BYTES_MAX)
        json_object_del(params, "prompt");
    call_briefly(socket, "prompt.report", params);
}
