#include "hub.h"

#include "peer.h"

#include <utlist.h>

void hub_notify(struct hub *hub, const char *method, json_t *params) {
    if (!hub->watchers)
        return;
    AUTO_OUTGOING struct outgoing *notification =
        outgoing_new(json_pack("{ss ss sO}", "jsonrpc", "2.0", "method", method, "params", params));
    struct peer *peer;
    DL_FOREACH (hub->watchers, peer)
        connection_send(&peer->connection, notification);
}

static void announce(void *context, enum inbox_event event, const struct planlatch_plan *plan) {
    static const char *const methods[] = {
        [INBOX_REQUESTED] = "plan.requested",
        [INBOX_COMPLETED] = "plan.completed",
        [INBOX_UPDATED] = "plan.updated",
    };
    struct hub *hub = context;
    if (!hub->watchers)
        return;
    json_auto_t *record = planlatch_plan_encode_brief(plan);
    struct planlatch_text content = plan->request.plan_content;
    /* It came through jansson's parser, and checking its UTF-8 again is a twentieth of a plan's
     * cost. */
    if (event == INBOX_REQUESTED && content.data)
        json_object_set_new(record, "planContent",
                            json_stringn_nocheck(content.data, content.length));
    hub_notify(hub, methods[event], record);
}

static bool deliver(void *context, struct waiter *waiter, const struct planlatch_result *result) {
    (void)context;
    return peer_deliver(waiter, result);
}

struct inbox_listener hub_listener(struct hub *hub) {
    return (struct inbox_listener){hub, announce, deliver};
}
