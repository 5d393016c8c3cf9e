/* A thread that keeps a subscription to the server, and hands what it reads to the loop. It starts
 * a new one whenever it may have missed a message. */
#pragma once

#include "streams.h"

#include <uv.h>

enum arrival_kind {
    ARRIVAL_CONNECTED, /* all that the server holds follows */
    ARRIVAL_DOCUMENT,
    ARRIVAL_CAUGHT_UP,
    ARRIVAL_ACKNOWLEDGED,
    ARRIVAL_LOST, /* or a failure to connect */
};

struct arrival {
    enum arrival_kind kind;
    struct subscription subscription; /* of CONNECTED; the taker deinits it after LOST */
    struct wire_document document;
    int64_t age_ms; /* how long the document had been on the server */
    char *problem;  /* of LOST */
    struct arrival *prev, *next;
};

/* `wake` is sent after each arrival. The arguments must outlive it. */
struct receiver *receiver_start(const struct fleet_server *server, natsOptions *options,
                                uv_async_t *wake);

/* NULL if there is none. */
struct arrival *receiver_take(struct receiver *receiver);
void arrival_free(struct arrival *arrival);

/* Waits for the thread to end. What has arrived can still be taken. */
void receiver_stop(struct receiver *receiver);
void receiver_free(struct receiver *receiver);
