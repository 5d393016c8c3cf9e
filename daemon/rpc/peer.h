/* What the protocol knows about one connection: who it is, and which of its calls are waiting. */
#pragma once

#include "daemon/net/connection.h"
#include "service_state.h"

/* Every item twice over: a client that reconnects may overlap with its old self. */
#define WAITING_CALLS_MAX ((size_t)2 * PENDING_ITEMS_MAX)

/* One of the two sockets, as its peers see it. It is their pool's context. */
struct served_socket {
    struct service *service;
    enum planlatch_via via;
    size_t waiting_counts[2]; /* by whether they wait for a turn */
};

struct peer {
    struct connection connection; /* first, so that its pointer is ours */
    struct served_socket *socket;
    struct waiting_call *waiting;
    uint64_t client_id; /* 0 until it registers as a UI */
    json_t *name;
    struct kind_filter watched; /* plans, or any kind */
    bool watching, holding;
    bool has_reported; /* a session, which may end when it goes */
    bool was_person;   /* at its last call that only a person may make */
    struct held_notification *held;
    size_t held_bytes;
    struct peer *prev, *next;                   /* among the watchers */
    struct peer *unsynced_prev, *unsynced_next; /* among those whose output waits for a sync */
};

struct peer *peer_new(struct served_socket *socket);
void peer_free(struct peer *peer);

void peer_register(struct peer *peer, struct planlatch_text name, bool watch,
                   struct kind_filter watched);
void peer_notify(struct peer *peer, struct outgoing *notification);

/* Notifications wait while another thread reads for the peer. Otherwise the peer could hear that a
 * plan has ended, and then get a reply that says it is pending. */
void peer_hold_notifications(struct peer *peer);
void peer_release_notifications(struct peer *peer);

/* All that is sent to it from now on waits until the latest commit is on the disk. Its calls go on,
 * so that several answers share one sync. Call the first from the queue of writes. */
void peer_await_sync(struct peer *peer);
void peers_note_synced(void *service, uint64_t commit);

/* Puts the item in the inbox; the call is replied to when the item ends. */
bool peer_wait(struct peer *peer, const char *id, const struct inbox_call *asked);

/* The inbox's `deliver`. It takes the result of item.ask, also for a call of plan.request. */
enum delivery peer_deliver(struct waiter *waiter, const json_t *item_result);

/* Sends {requestId} to each peer that waits for the item. */
void peers_notify_askers(const struct pending *pending, const char *method);
