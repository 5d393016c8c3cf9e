/* Cuts the connection to the server, so that every call of libnats that waits on it fails. Nothing
 * else ends a stalled TLS handshake, login or write. libnats does not tell its socket, so this
 * shuts down each TCP socket that the process has opened: it has no other. */
#pragma once

#include <planlatch/error.h>
#include <stdint.h>

/* Once, before any connection is made. It takes over SIGALRM. */
bool disconnect_init(struct planlatch_error *error);

/* From any thread. */
void disconnect_now(void);

/* For a call that holds up the loop. 0 calls it off. */
void disconnect_in(int64_t ms);

/* For a signal that has a handler already, which a loop that is held up cannot act on. */
void disconnect_after_signal(int number, int64_t ms);
