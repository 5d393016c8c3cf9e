/* A connection that outlives the daemon. It has one opening call, such as plan.request or
 * ui.register, and makes that call again on every reconnection.
 *
 * Once the daemon has taken the call, the link keeps trying through any outage: twice a second for
 * 30 s, then every 5 s. What it does before that depends on how it was opened. */
#pragma once

#include <planlatch/client.h>
#include <stddef.h>

struct planlatch_link;

enum planlatch_link_event {
    PLANLATCH_LINK_IDLE,         /* nothing to report */
    PLANLATCH_LINK_TAKEN,        /* the daemon has carried out the call: a plan is now stored */
    PLANLATCH_LINK_RESULT,       /* *message is the result of the opening call */
    PLANLATCH_LINK_NOTIFICATION, /* *message is a whole notification */
    PLANLATCH_LINK_LOST,         /* the daemon is gone or silent; TAKEN follows on its return */
    PLANLATCH_LINK_FAILED,       /* final: the error says why */
    PLANLATCH_LINK_REPLY,        /* *message is a whole reply; only after planlatch_link_send */
};

/* Takes over `params`. `path` may be NULL for the default socket. Fails at once if nothing
 * listens, and with a FAILED event if the call is not taken within `patience_ms`. */
struct planlatch_link *planlatch_link_open(const char *path, const char *method, json_t *params,
                                           int patience_ms, struct planlatch_error *error);

/* The same, but it keeps trying from the start, for a daemon that is absent, slow or full. It fails
 * only where waiting would not help, as for a bad path or a call that the daemon refuses. */
struct planlatch_link *planlatch_link_open_patient(const char *path, const char *method,
                                                   json_t *params, struct planlatch_error *error);
void planlatch_link_free(struct planlatch_link *link);

/* Makes the link notice a daemon or tunnel that is frozen. After `interval_ms` of silence it calls
 * daemon.status, and after as long again with no reply it gives LOST. It stays on that connection
 * unless the path now names another socket. An interval of 0 turns this off, as it is at first. */
void planlatch_link_set_heartbeat(struct planlatch_link *link, int interval_ms);

/* Does what can be done without blocking. The caller owns *message. Call it until it gives IDLE. */
enum planlatch_link_event planlatch_link_step(struct planlatch_link *link, json_t **message,
                                              struct planlatch_error *error);

/* After IDLE: what to poll for (the fd is -1 while disconnected), and for how long (-1: no end). */
struct pollfd planlatch_link_pollfd(const struct planlatch_link *link);
int planlatch_link_timeout(const struct planlatch_link *link);

/* The socket's path. A caller that sees a new socket there can cut the pause short with
 * planlatch_link_retry_now. */
const char *planlatch_link_path(const struct planlatch_link *link);
void planlatch_link_retry_now(struct planlatch_link *link);

/* Drops the connection, with no LOST event. The link connects again after a pause. */
void planlatch_link_hang_up(struct planlatch_link *link);

/* Blocks until there is an event. */
enum planlatch_link_event planlatch_link_wait(struct planlatch_link *link, json_t **message,
                                              struct planlatch_error *error);

/* Makes another call on the present connection, as planlatch_client_call does. */
json_t *planlatch_link_call(struct planlatch_link *link, const char *method, json_t *params,
                            int timeout_ms, struct planlatch_error *error);

/* The same without waiting. Gives the call's id, or 0. Its reply is a REPLY event, unless the
 * connection is lost first. */
int64_t planlatch_link_send(struct planlatch_link *link, const char *method, json_t *params,
                            struct planlatch_error *error);

/* Takes over `params` as those of the opening call, and makes that call with them at once if there
 * is a connection. Each connection gives only one RESULT. */
void planlatch_link_update(struct planlatch_link *link, json_t *params);
