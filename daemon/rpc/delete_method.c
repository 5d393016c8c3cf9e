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
    static const char *const known[] = {"requestId", "before", NULL};
    fields_allow_only(&call->params, known);
    struct planlatch_text id = fields_text(&call->params, "requestId");
    int64_t before = fields_time(&call->params, "before");
    if (!id.data == !fields_get(&call->params, "before"))
        fields_fail(&call->params, "requestId", "or before is required, and not both");
    if (!call->params.ok)
        return CALL_FAILED;

    struct delete_order *order = alloc_zeroed(1, sizeof *order);
    *order = (struct delete_order){.id = id, .before = before, .done = reply, .context = call};
    deleter_submit(&call->service->background.deleter, order);
    return CALL_CONTINUES;
}
