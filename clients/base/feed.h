/* A UI's live view of the daemon. It starts with a plan.requested for each pending plan, and after
 * a reconnection makes up the notifications that were missed. Those it makes up have no
 * planContent. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/link.h>

#define FEED_CALL_TIMEOUT_MS 5000

struct feed {
    struct planlatch_link *link;
    bool online;
    json_t *pending;          /* brief records by id */
    json_t *made_up;          /* notifications still to be handed out, last first */
    json_int_t newest_prompt; /* that it knows of */
    json_int_t given_prompt;  /* the last that it handed out on this connection */
    bool was_online;
    uint64_t calls; /* how many have been made */
};

enum feed_event {
    FEED_IDLE,
    FEED_ONLINE,
    FEED_OFFLINE,
    FEED_NOTIFICATION,
    FEED_FAILED,
};

#define AUTO_FEED CLEANUP(feed_deinit)

bool feed_open(struct feed *feed, const char *socket, const char *name,
               struct planlatch_error *error);
void feed_deinit(struct feed *feed);

/* Call it until it gives IDLE, also after a feed_call, then poll the link. The caller owns
 * *notification. */
enum feed_event feed_step(struct feed *feed, json_t **notification, struct planlatch_error *error);

/* Takes over `params`. */
json_t *feed_call(struct feed *feed, const char *method, json_t *params,
                  struct planlatch_error *error);
