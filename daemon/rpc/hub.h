/* What all peers share: the inbox, the store, and the UIs that hear of changes. */
#pragma once

#include "daemon/inbox/inbox.h"

struct peer;

struct hub {
    struct store *store;
    struct inbox *inbox;
    struct peer *watchers;
    size_t ui_count;
    uint64_t last_client_id;
};

/* Connects the inbox to the hub's peers. */
struct inbox_listener hub_listener(struct hub *hub);

/* Sends one buffer to every watching UI. */
void hub_notify(struct hub *hub, const char *method, json_t *params);
