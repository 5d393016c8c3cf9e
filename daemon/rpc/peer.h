/* What the protocol knows about one connection: who it is, and which of its calls are waiting. */
#pragma once

#include "daemon/net/pool.h"
#include "hub.h"

/* Every plan twice over: a client that reconnects may overlap with its old self. */
#define DOOR_WAITING_MAX ((size_t)2 * PENDING_PLANS_MAX)

/* One of the two sockets, as its peers see it. It is their pool's context. */
struct door {
    struct hub *hub;
    enum planlatch_via via;
    size_t waiting_count;
};

struct waiting_call;

struct peer {
    struct connection connection;
    struct door *door;
    struct waiting_call *waiting;
    uint64_t client_id; /* 0 until it registers as a UI */
    json_t *name;
    bool watching;
    struct peer *prev, *next; /* among the watchers */
};

extern const struct connection_handler peer_handler;

/* These take over `result`. `id` may be NULL, for null. */
void peer_reply(struct peer *peer, json_t *id, json_t *result);
void peer_reply_error(struct peer *peer, json_t *id, const struct planlatch_error *error);

void peer_register(struct peer *peer, struct planlatch_text name, bool watch);

/* Puts the plan in the inbox; the call is replied to when the plan ends. */
bool peer_wait(struct peer *peer, json_t *id, const struct planlatch_request *request, int64_t now,
               struct planlatch_error *error);
bool peer_deliver(struct waiter *waiter, const struct planlatch_result *result);
