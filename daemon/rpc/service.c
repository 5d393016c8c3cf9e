#include "service.h"

#include "daemon/inbox/kinds/kinds.h"
#include "message.h"
#include "peer.h"
#include "proto/support/alloc.h"

#include <utlist.h>

static struct outgoing *notification_of(const struct service *service, const char *method,
                                        const struct inbox_news *news) {
    struct outgoing *message = message_notification(method, news->params);
    if (!news->content)
        return message;
    bool is_at_hand = service->arriving && news->content == service->arriving->plan;
    AUTO_FREE char *encoded = is_at_hand ? NULL : alloc_json(news->content);
    message_add(message, rules_of(news->kind)->long_text,
                is_at_hand ? service->arriving->written_plan : planlatch_text_of(encoded));
    return message;
}

/* One buffer serves every such UI. */
static void notify(struct service *service, enum kind watched, const char *method,
                   const struct inbox_news *news) {
    AUTO_OUTGOING struct outgoing *notification = NULL;
    struct peer *peer;
    DL_FOREACH (service->watchers, peer) {
        if (peer->watched.among != watched || (news->kind == KIND_TURN && !peer->watched.has_turns))
            continue;
        if (!notification)
            notification = notification_of(service, method, news);
        peer_notify(peer, notification);
    }
}

static void announce(void *context, const struct inbox_news *news) {
    static const struct {
        const char *of_any, *of_plans;
    } methods[INBOX_EVENT_COUNT] = {
        [INBOX_REQUESTED] = {"item.asked", "plan.requested"},
        [INBOX_COMPLETED] = {"item.completed", "plan.completed"},
        [INBOX_UPDATED] = {"item.updated", "plan.updated"},
        /* plan.updated is only ever of an ended plan. */
        [INBOX_PENDING_CHANGED] = {"item.updated", NULL},
        [INBOX_DRAFT_SAVED] = {"draft.saved", "draft.saved"},
        [INBOX_PROMPT_REPORTED] = {"prompt.outcome", "prompt.outcome"},
        [INBOX_PROMPTS_SEEN] = {"prompt.seen", "prompt.seen"},
        [INBOX_DELETED] = {"history.deleted", "history.deleted"},
        [INBOX_SESSION_UPDATED] = {"session.updated", NULL},
    };
    notify(context, KIND_ANY, methods[news->event].of_any, news);
    bool is_of_plans = kind_is_among(KIND_PLAN, news->kind) || news->event == INBOX_DRAFT_SAVED;
    if (methods[news->event].of_plans && is_of_plans)
        notify(context, KIND_PLAN, methods[news->event].of_plans, news);
}

bool service_open(struct service *service, uv_loop_t *loop, const char *folder, int64_t grace_ms,
                  struct planlatch_error *error) {
    service->store = store_open(folder, error);
    if (!service->store)
        return false;
    struct inbox_listener listener = {service, announce, peer_deliver};
    service->inbox = inbox_new(service->store->writer, listener, grace_ms, moment_now());
    if (!service->inbox) {
        store_free(TAKE(service->store));
        return planlatch_fail(error, error->code, "cannot read %s: %s", folder, error->message);
    }
    service->store->writer->error = NULL;
    background_init(&service->background, loop, service->store, service->inbox);
    service->background.syncer.on_synced = peers_note_synced;
    service->background.syncer.context = service;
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
