#include "dialog.h"

#include "clients/agents/kit/items/model_words.h"
#include "proto/fields.h"

const json_t *dialog_option(const json_t *request, const char *const *ids) {
    size_t i;
    const json_t *option;
    for (; *ids; ids++)
        json_array_foreach (json_object_get(request, "options"), i, option)
            if (fields_is(option, "optionId", *ids))
                return option;
    return NULL;
}

json_t *dialog_pick(const json_t *option) {
    return json_pack("{s{ss sO}}", "outcome", "outcome", "selected", "optionId",
                     json_object_get(option, "optionId"));
}

void dialog_reply_new(const struct wait *wait, json_t *result) {
    const struct conversation *conversation = wait->session->context;
    struct pipes *pipes = conversation->pipes;
    acp_send_new(&pipes->proxy.to_agent, json_pack("{sO so}", "id", wait->key, "result", result));
    acp_send_new(&pipes->proxy.to_host, json_pack("{ss s{sO}}", "method", "$/cancel_request",
                                                  "params", "requestId", wait->key));
    json_array_append(pipes->answered, wait->key);
}

static json_t *cancellation(const struct wait *wait) {
    return json_object_get(wait->request, "options")
               ? json_pack("{s{ss}}", "outcome", "outcome", "cancelled")
               : json_pack("{ss}", "action", "cancel");
}

void dialog_cancel_all(struct conversation *conversation, const json_t *subagent) {
    SESSION_EACH_WAIT (wait, conversation->session) {
        if (wait->answer.is_given ||
            (subagent && !json_equal(json_object_get(wait->request, "sessionId"), subagent)))
            continue;
        dialog_reply_new(wait, cancellation(wait));
        wait_moved_on_new(wait, NULL);
    }
}

void dialog_refuse(struct wait *wait) {
    struct conversation *conversation = wait->session->context;
    bool has_feedback = !planlatch_text_is_blank(wait->answer.feedback);
    if (has_feedback && !conversation->turn.prompt_id) {
        wait_fail(wait, "no turn is running, so feedback cannot be sent");
        return;
    }
    conversation_call_new(conversation, NULL, "session/cancel", json_object());
    dialog_reply_new(wait, cancellation(wait));
    dialog_cancel_all(conversation, NULL);
    conversation->turn.is_cancelled = conversation->turn.prompt_id != NULL;
    if (has_feedback)
        conversation_add_words_new(wait, words_of_refusal(wait->kind, wait->answer.feedback));
}
