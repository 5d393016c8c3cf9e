#include "methods.h"

#include "proto/support/alloc.h"

static void reply(struct delete_order *finished) {
    AUTO_FREE struct delete_order *order = finished;
    struct call *call = order->context;
    if (order->result == STEP_FAILED) {
        call->error = order->error;
        call_finish(call, CALL_FAILED);
        return;
    }
    json_t *result = json_pack("{sI sI sb}", "plans", (json_int_t)order->plans, "prompts",
                               (json_int_t)order->prompts, "more", order->result == STEP_MORE);
    if (order->items > order->plans)
        fields_put_new(result, "otherItems", json_integer(order->items - order->plans));
    call_finish(call, call_return_new(call, result));
}

enum call_status method_history_delete(struct call *call) {
    /* A filter that was ignored would delete more than was meant. */
    static const char *const known[] = {"requestId", "promptId", "before", NULL};
    fields_allow_only(&call->params, known);
    struct deletion_target target = {
        .id = fields_text(&call->params, "requestId"),
        .prompt_id = fields_integer(&call->params, "promptId", 1, INT64_MAX),
        .before = fields_time(&call->params, "before"),
    };
    if (!!target.id.data + !!target.prompt_id + !!fields_get(&call->params, "before") != 1)
        fields_fail(&call->params, "requestId", "or promptId or before is required, and only one");
    if (!call->params.ok)
        return CALL_FAILED;

    struct delete_order *order = alloc_zeroed(1, sizeof *order);
    *order = (struct delete_order){.target = target, .done = reply, .context = call};
    deleter_submit(&call->service->background.deleter, order);
    return CALL_CONTINUES;
}
