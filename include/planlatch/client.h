/* One connection to the daemon. It blocks no longer than it is told to, and raises no SIGPIPE.
 * To wait for a person, use a link (link.h), which outlives restarts. */
#pragma once

#include <planlatch/error.h>
#include <poll.h>
#include <stdint.h>

struct planlatch_client;

/* `path` may be NULL for the default socket. */
struct planlatch_client *planlatch_client_connect(const char *path, struct planlatch_error *error);
void planlatch_client_free(struct planlatch_client *client);

/* Calls a method and returns its result. Takes over `params`, which may be NULL. Other messages
 * that arrive meanwhile are kept for planlatch_client_receive. A negative timeout is none. */
json_t *planlatch_client_call(struct planlatch_client *client, const char *method, json_t *params,
                              int timeout_ms, struct planlatch_error *error);

/* Queues a call without waiting, and returns its id, or 0. Takes over `params`. */
int64_t planlatch_client_send(struct planlatch_client *client, const char *method, json_t *params,
                              struct planlatch_error *error);

/* Writes what is queued and gives the next message, or NULL in *message when the time ran out. */
bool planlatch_client_receive(struct planlatch_client *client, json_t **message, int timeout_ms,
                              struct planlatch_error *error);

/* What to poll for, once planlatch_client_receive has given NULL. */
struct pollfd planlatch_client_pollfd(const struct planlatch_client *client);

/* A reply's result as a new reference, or its error. */
json_t *planlatch_reply_result(const json_t *reply, struct planlatch_error *error);
