/* A connection to JetStream, on which the server sends all that it holds for this client to one
 * inbox, and then whatever comes. */
#pragma once

#include "options.h"

#define SUBSCRIPTION_HEARTBEAT_MS 2000
#define NS_PER_MS INT64_C(1000000)

struct subscription {
    natsConnection *connection;
    natsSubscription *messages;
    char *inbox;
    int64_t started_ns; /* by the server's clock */
    bool has_backlog;
};

/* Needs `connection`. Blocks, unless that is closed. Makes the streams if its own is missing, or
 * with `doubts_streams`. Call subscription_deinit either way. */
bool subscription_open(struct subscription *subscription, const struct fleet_server *server,
                       bool doubts_streams, struct planlatch_error *error);
void subscription_deinit(struct subscription *subscription);

/* Ends the connection, which wakes a thread that waits for a message. */
void subscription_close(struct subscription *subscription);

/* Fills in the error with the likeliest cause of a failure. Gives false. */
bool subscription_fail(natsConnection *connection, const char *what, natsStatus status,
                       struct planlatch_error *error);
