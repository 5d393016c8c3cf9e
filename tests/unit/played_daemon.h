/* A daemon that the test plays, one line at a time, to a client in the same process. */
#pragma once

#include <jansson.h>

/* Listens, and gives the socket's path. `run_client` is called while the daemon waits for the
 * client, and must not block. */
const char *played_start(void (*run_client)(void));
void played_stop(void);

/* Removes the socket's file, or binds a new one. The connection stays open. */
void played_unlisten(void);
void played_listen(void);

/* Takes the next connection, in place of any that is open. */
void played_accept(void);
void played_hang_up(void);

/* Reads the next call, which must be of that method. */
json_t *played_expect_call(const char *method);

void played_reply(const json_t *call, const char *result);
void played_refuse(const json_t *call, int code);
void played_announce(const char *method, const char *params);
