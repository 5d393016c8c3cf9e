/* What `fleet share` and `fleet review` both are: a loop between the daemon and the server. */
#pragma once

#include "clients/base/daemon/feed.h"
#include "clients/base/services/fleet_status.h"
#include "keys.h"
#include "server_link.h"

struct fleet_role {
    const char *name; /* "share" or "review" */
    feed_handler *on_feed;
    void (*on_document)(void *context, const struct wire_document *document, int64_t age_ms);
    void (*on_caught_up)(void *context);
    void (*on_tick)(void *context); /* each second */

    /* Adds to what doctor says. */
    void (*add_findings)(void *context, json_t *findings);

    /* May be NULL. Called again until it gives true, or a second has passed. */
    bool (*take_leave)(void *context);
};

struct fleet_client {
    struct feed feed;
    struct server_link link;
    struct hash home;
    uv_loop_t loop;

    /* The rest is private. */
    const struct fleet_role *role;
    void *context;
    char *public_urls, *logged;
    struct fleet_status status;
    uv_timer_t tick;
    uv_signal_t signals[2];
    int64_t leave_by;
    int exit_status;
};

/* Runs until it is stopped, and gives the exit status. */
int fleet_client_run(struct fleet_client *client, const char *socket,
                     const struct fleet_server *server, const struct fleet_role *role,
                     void *context);

/* Milliseconds on a steady clock. */
int64_t fleet_now(void);

/* Whether the same call may well work later. */
bool fleet_error_may_pass(const struct planlatch_error *error);
