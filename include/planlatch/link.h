/* A connection that outlives the daemon. It has one opening call, such as plan.request or
 * ui.register, and makes that call again on every reconnection.
 *
 * Until the daemon has taken the call once, the link gives up quickly, so that its caller can do
 * without planlatch. From then on it keeps trying: twice a second for 30 s, then every 5 s. */
#pragma once

#include <planlatch/client.h>
#include <stddef.h>

struct planlatch_link;

enum planlatch_link_event {
    PLANLATCH_LINK_IDLE,         /* nothing to report */
    PLANLATCH_LINK_TAKEN,        /* the daemon has carried out the call: a plan is now stored */
    PLANLATCH_LINK_RESULT,       /* *message is the result of the opening call */
    PLANLATCH_LINK_NOTIFICATION, /* *message is a whole notification */
    PLANLATCH_LINK_LOST,         /* the connection is gone, and the link will try again */
    PLANLATCH_LINK_FAILED,       /* final: the error says why */
};

/* Takes over `params`. `path` may be NULL for the default socket. Fails at once if nothing
 * listens, and with a FAILED event if the call is not taken within `patience_ms`. */
struct planlatch_link *planlatch_link_open(const char *path, const char *method, json_t *params,
                                           int patience_ms, struct planlatch_error *error);
void planlatch_link_free(struct planlatch_link *link);

/* Does what can be done without blocking. The caller owns *message. Call it until it gives IDLE. */
enum planlatch_link_event planlatch_link_step(struct planlatch_link *link, json_t **message,
                                              struct planlatch_error *error);

/* After IDLE: what to poll for (the fd is -1 while disconnected), and for how long (-1: no end). */
struct pollfd planlatch_link_pollfd(const struct planlatch_link *link);
int planlatch_link_timeout(const struct planlatch_link *link);

/* Blocks until there is an event. */
enum planlatch_link_event planlatch_link_wait(struct planlatch_link *link, json_t **message,
                                              struct planlatch_error *error);

/* Makes another call on the present connection, as planlatch_client_call does. */
json_t *planlatch_link_call(struct planlatch_link *link, const char *method, json_t *params,
                            int timeout_ms, struct planlatch_error *error);
