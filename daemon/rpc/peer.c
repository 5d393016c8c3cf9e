#include "peer.h"

#include "message.h"
#include "proto/fields.h"
#include "proto/items/plan_result.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <utlist.h>

/* Past this, the order of one reply matters less than the memory. */
#define HELD_BYTES_MAX (CONNECTION_UNREAD_MAX / 2)

struct waiting_call {
    struct waiter waiter; /* first, so that the inbox's pointer is ours */
    struct peer *peer;
    char *id;
    enum kind among;
    size_t *count; /* that it is part of */
    struct waiting_call *prev, *next;
};

struct held_notification {
    struct outgoing *outgoing;
    struct held_notification *prev, *next;
};

static void set_watching(struct peer *peer, bool watching) {
    if (peer->watching == watching)
        return;
    peer->watching = watching;
    if (watching) {
        DL_APPEND(peer->socket->service->watchers, peer);
        connection_hold(&peer->connection);
    } else {
        DL_DELETE(peer->socket->service->watchers, peer);
        connection_release(&peer->connection);
    }
}

void peer_register(struct peer *peer, struct planlatch_text name, bool watch,
                   struct kind_filter watched) {
    struct service *service = peer->socket->service;
    if (!peer->client_id) {
        peer->client_id = ++service->last_client_id;
        service->ui_count++;
    }
    json_decref(peer->name);
    peer->name = planlatch_text_encode(name);
    peer->watched = watched;
    set_watching(peer, watch);
}

void peer_hold_notifications(struct peer *peer) {
    peer->holding = true;
}

void peer_release_notifications(struct peer *peer) {
    peer->holding = false;
    peer->held_bytes = 0;
    while (peer->held) {
        AUTO_FREE struct held_notification *held = peer->held;
        AUTO_OUTGOING struct outgoing *outgoing = held->outgoing;
        DL_DELETE(peer->held, held);
        connection_send(&peer->connection, outgoing);
    }
}

void peer_notify(struct peer *peer, struct outgoing *notification) {
    if (peer->held_bytes > HELD_BYTES_MAX)
        peer_release_notifications(peer);
    if (!peer->holding) {
        connection_send(&peer->connection, notification);
        return;
    }
    struct held_notification *held = alloc_zeroed(1, sizeof *held);
    held->outgoing = outgoing_share(notification);
    peer->held_bytes += notification->length;
    DL_APPEND(peer->held, held);
}

void peer_await_sync(struct peer *peer) {
    struct service *service = peer->socket->service;
    uint64_t commit = syncer_await(&service->background.syncer);
    if (!commit)
        return;
    if (!peer->connection.awaited_mark)
        DL_APPEND2(service->unsynced, peer, unsynced_prev, unsynced_next);
    connection_defer_output(&peer->connection, commit);
}

void peers_note_synced(void *context, uint64_t commit) {
    struct service *service = context;
    struct peer *peer, *next;
    DL_FOREACH_SAFE2 (service->unsynced, peer, next, unsynced_next) {
        connection_reach_mark(&peer->connection, commit);
        if (!peer->connection.awaited_mark)
            DL_DELETE2(service->unsynced, peer, unsynced_prev, unsynced_next);
    }
}

static void waiting_call_free(struct waiting_call *call) {
    struct peer *peer = call->peer;
    DL_DELETE(peer->waiting, call);
    --*call->count;
    free(call->id);
    free(call);
    connection_release(&peer->connection);
}

bool peer_wait(struct peer *peer, const char *id, const struct inbox_call *asked) {
    struct served_socket *socket = peer->socket;
    size_t *count = &socket->waiting_counts[kind_of(asked->params->object) == KIND_TURN];
    if (*count >= WAITING_CALLS_MAX)
        return planlatch_fail(asked->params->error, PLANLATCH_ERROR_LIMIT,
                              "%zu calls are waiting on this socket already, which is the limit",
                              WAITING_CALLS_MAX);
    struct waiting_call *call = alloc_zeroed(1, sizeof *call);
    call->peer = peer;
    call->among = asked->among;
    call->id = alloc_check(strdup(id));
    DL_APPEND(peer->waiting, call);
    call->count = count;
    ++*count;
    connection_hold(&peer->connection);
    if (inbox_request(socket->service->inbox, asked, &call->waiter))
        return true;
    waiting_call_free(call);
    return false;
}

enum delivery peer_deliver(struct waiter *waiter, const json_t *item_result) {
    struct waiting_call *call = (struct waiting_call *)waiter;
    json_auto_t *result = item_result && call->among == KIND_PLAN
                              ? plan_result_flatten(item_result)
                              : json_incref((json_t *)item_result);
    static const struct planlatch_error damaged = {
        PLANLATCH_ERROR_NOT_STORED, "the item was damaged in the store; send it again"};
    AUTO_FREE char *text = alloc_json(result);
    AUTO_OUTGOING struct outgoing *reply =
        result ? message_result(call->id, text) : message_error(call->id, &damaged);
    if (result)
        reply->receipt = alloc_string(fields_peek(result, "requestId"));
    enum sending sending = connection_send(&call->peer->connection, reply);
    waiting_call_free(call);
    return sending == SENDING_WRITTEN ? DELIVERY_WRITTEN : DELIVERY_NOT_YET;
}

void peers_notify_askers(const struct pending *pending, const char *method) {
    json_auto_t *params = json_pack("{ss}", "requestId", pending->id);
    AUTO_FREE char *text = alloc_json(params);
    AUTO_OUTGOING struct outgoing *notification = message_notification(method, text);
    for (struct waiter *waiter = pending->waiters; waiter; waiter = waiter->next)
        peer_notify(((struct waiting_call *)waiter)->peer, notification);
}

struct peer *peer_new(struct served_socket *socket) {
    struct peer *peer = alloc_zeroed(1, sizeof *peer);
    peer->socket = socket;
    return peer;
}

void peer_free(struct peer *peer) {
    struct service *service = peer->socket->service;
    struct waiting_call *call, *next;
    DL_FOREACH_SAFE (peer->waiting, call, next) {
        inbox_leave(service->inbox, &call->waiter, moment_now());
        waiting_call_free(call);
    }
    set_watching(peer, false);
    if (peer->connection.awaited_mark)
        DL_DELETE2(service->unsynced, peer, unsynced_prev, unsynced_next);
    if (peer->has_reported)
        sessions_release(&service->inbox->sessions, peer, moment_now());
    if (peer->client_id)
        service->ui_count--;
    json_decref(peer->name);
    free(peer);
}
