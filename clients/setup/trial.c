#include "trial.h"

#include "proto/support/auto_client.h"

#include <planlatch/link.h>
#include <planlatch/request.h>

#define TIMEOUT_MS 10000

/* Not a plan, which would start the scripts that review plans. */
static json_t *question(const char *id) {
    return json_pack("{ss ss ss s{s[{ss}]}}", "requestId", id, "kind", "question", "agent",
                     "planlatch doctor", "ask", "questions", "text",
                     "A trial by planlatch doctor. It needs no answer.");
}

bool trial_run(const char *socket, struct planlatch_error *error) {
    char id[PLANLATCH_ID_SIZE];
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, error);
    if (!client || !planlatch_id_generate(id, error) ||
        !planlatch_client_send(client, "item.ask", question(id), error))
        return false;
    json_auto_t *target = json_pack("{ss}", "requestId", id);
    json_auto_t *cancelled =
        planlatch_client_call(client, "item.cancel", json_incref(target), TIMEOUT_MS, error);
    /* If the question was refused, its reply says why. */
    json_auto_t *reply = NULL;
    if (cancelled && !planlatch_client_receive(client, &reply, TIMEOUT_MS, error))
        return false;
    if (cancelled && !reply)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "a trial question got no reply");
    json_auto_t *result = reply ? planlatch_reply_result(reply, error) : NULL;
    if (!result)
        return false;
    json_auto_t *deleted =
        planlatch_client_call(client, "history.delete", json_incref(target), TIMEOUT_MS, error);
    return deleted || error->code == PLANLATCH_ERROR_NOT_ALLOWED;
}
