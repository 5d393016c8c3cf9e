/* Connecting to JetStream, and making what is missing there. These calls block. */
#pragma once

#include "wire.h"

#include <nats/nats.h>

#define STREAMS_HEARTBEAT_MS 2000

struct fleet_server {
    const char *urls;        /* with commas between them; they may hold passwords */
    const char *credentials; /* a file, or NULL */
    const char *authority;   /* a file of certificates to trust, or NULL for the system's */
    const char *machine;     /* the name to share under; NULL for a reviewer */
};

/* Checks the addresses and files. Destroy the result. */
natsOptions *streams_options(const struct fleet_server *server, struct planlatch_error *error);

/* The addresses without their passwords. Free it. */
char *streams_public_urls(const char *urls);

/* The server sends all that it holds for this client to one inbox, and then whatever comes. */
struct subscription {
    natsConnection *connection;
    natsSubscription *messages;
    char *inbox;
    int64_t started_ns; /* by the server's clock */
    bool has_backlog;
};

/* Makes the streams if its own is missing, or with `doubts_streams`. Call subscription_deinit
 * either way. */
bool streams_subscribe(struct subscription *subscription, const struct fleet_server *server,
                       natsOptions *options, bool doubts_streams, struct planlatch_error *error);
void subscription_deinit(struct subscription *subscription);

/* Fills in the error with the likeliest cause of a failure. Gives false. */
bool streams_fail(natsConnection *connection, const char *what, natsStatus status,
                  struct planlatch_error *error);
