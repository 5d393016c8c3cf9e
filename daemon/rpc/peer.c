#include "peer.h"

#include "dispatch.h"
#include "proto/support/alloc.h"

#include <utlist.h>

struct waiting_call {
    struct waiter waiter; /* first, so that the inbox's pointer is ours */
    struct peer *peer;
    json_t *id;
    struct waiting_call *prev, *next;
};

static struct peer *peer_of(struct connection *connection) {
    return (struct peer *)connection;
}

static struct outgoing *reply_new(json_t *id, const char *kind, json_t *body) {
    return outgoing_new(json_pack("{ss sO? so}", "jsonrpc", "2.0", "id", id, kind, body));
}

void peer_reply(struct peer *peer, json_t *id, json_t *result) {
    AUTO_OUTGOING struct outgoing *reply = reply_new(id, "result", result);
    connection_send(&peer->connection, reply);
}

void peer_reply_error(struct peer *peer, json_t *id, const struct planlatch_error *error) {
    AUTO_OUTGOING struct outgoing *reply = reply_new(id, "error", planlatch_error_encode(error));
    connection_send(&peer->connection, reply);
}

static void set_watching(struct peer *peer, bool watching) {
    if (peer->watching == watching)
        return;
    peer->watching = watching;
    if (watching) {
        DL_APPEND(peer->door->hub->watchers, peer);
        connection_hold(&peer->connection);
    } else {
        DL_DELETE(peer->door->hub->watchers, peer);
        connection_release(&peer->connection);
    }
}

void peer_register(struct peer *peer, struct planlatch_text name, bool watch) {
    struct hub *hub = peer->door->hub;
    if (!peer->client_id) {
        peer->client_id = ++hub->last_client_id;
        hub->ui_count++;
    }
    json_decref(peer->name);
    peer->name = planlatch_text_encode(name);
    set_watching(peer, watch);
}

static void waiting_call_free(struct waiting_call *call) {
    struct peer *peer = call->peer;
    DL_DELETE(peer->waiting, call);
    peer->door->waiting_count--;
    json_decref(call->id);
    free(call);
    connection_release(&peer->connection);
}

bool peer_wait(struct peer *peer, json_t *id, const struct planlatch_request *request, int64_t now,
               struct planlatch_error *error) {
    struct door *door = peer->door;
    if (door->waiting_count >= DOOR_WAITING_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "%zu calls are waiting on this socket already, which is the limit",
                              DOOR_WAITING_MAX);
    struct waiting_call *call = alloc_zeroed(1, sizeof *call);
    call->peer = peer;
    call->id = json_incref(id);
    DL_APPEND(peer->waiting, call);
    door->waiting_count++;
    connection_hold(&peer->connection);
    if (inbox_request(door->hub->inbox, request, door->via, &call->waiter, now, error))
        return true;
    waiting_call_free(call);
    return false;
}

bool peer_deliver(struct waiter *waiter, const struct planlatch_result *result) {
    struct waiting_call *call = (struct waiting_call *)waiter;
    AUTO_OUTGOING struct outgoing *reply =
        reply_new(call->id, "result", planlatch_result_encode(result));
    reply->receipt = alloc_string(result->request_id);
    bool written = connection_send(&call->peer->connection, reply);
    waiting_call_free(call);
    return written;
}

static struct connection *on_opened(struct pool *pool) {
    struct peer *peer = alloc_zeroed(1, sizeof *peer);
    peer->door = pool->context;
    return &peer->connection;
}

static void on_line(struct connection *connection, char *line, size_t length) {
    dispatch_line(peer_of(connection), line, length);
}

static void on_line_refused(struct connection *connection, const struct planlatch_error *error) {
    peer_reply_error(peer_of(connection), NULL, error);
}

static void on_written(struct connection *connection, const char *request_id) {
    inbox_mark_delivered(peer_of(connection)->door->hub->inbox, planlatch_text_of(request_id));
}

static void on_closed(struct connection *connection) {
    struct peer *peer = peer_of(connection);
    struct hub *hub = peer->door->hub;
    struct waiting_call *call, *next;
    DL_FOREACH_SAFE (peer->waiting, call, next) {
        inbox_leave(hub->inbox, &call->waiter, planlatch_time_now());
        waiting_call_free(call);
    }
    set_watching(peer, false);
    if (peer->client_id)
        hub->ui_count--;
    json_decref(peer->name);
    free(peer);
}

const struct connection_handler peer_handler = {
    on_opened, on_line, on_line_refused, on_written, on_closed,
};
