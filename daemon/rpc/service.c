#include "service.h"

#include "message.h"
#include "peer.h"

#include <utlist.h>

/* One buffer serves every watching UI. */
static void announce(void *context, enum inbox_event event, struct planlatch_text params,
                     const json_t *content) {
    static const char *const methods[] = {
        [INBOX_REQUESTED] = "plan.requested",       [INBOX_COMPLETED] = "plan.completed",
        [INBOX_UPDATED] = "plan.updated",           [INBOX_DRAFT_SAVED] = "draft.saved",
        [INBOX_PROMPT_REPORTED] = "prompt.outcome", [INBOX_PROMPTS_SEEN] = "prompt.seen",
        [INBOX_DELETED] = "history.deleted",
    };
    struct service *service = context;
    if (!service->watchers)
        return;
    AUTO_OUTGOING struct outgoing *notification =
        message_notification(methods[event], params, content);
    struct peer *peer;
    DL_FOREACH (service->watchers, peer)
        peer_notify(peer, notification);
}

static enum delivery deliver(void *context, struct waiter *waiter, json_t *result) {
    (void)context;
    return peer_deliver(waiter, result);
}

bool service_open(struct service *service, uv_loop_t *loop, const char *folder, int64_t grace_ms,
                  struct planlatch_error *error) {
    service->store = store_open(folder, error);
    if (!service->store)
        return false;
    struct inbox_listener listener = {service, announce, deliver};
    service->inbox = inbox_new(service->store->writer, listener, grace_ms, moment_now(), error);
    if (!service->inbox) {
        store_free(TAKE(service->store));
        return planlatch_fail(error, error->code, "cannot read %s: %s", folder, error->message);
    }
    background_init(&service->background, loop, service->store, service->inbox);
    return true;
}

void service_stop(struct service *service) {
    if (service->store)
        background_stop(&service->background);
}

void service_close(struct service *service) {
    inbox_free(TAKE(service->inbox));
    store_free(TAKE(service->store));
}
