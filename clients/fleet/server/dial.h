/* Connects to one address of the fleet's server within a time, whichever step stalls. */
#pragma once

#include <nats/nats.h>
#include <planlatch/error.h>
#include <stdatomic.h>

/* Blocks for little more than `patience_ms`, or until another thread sets `is_cancelled`. Gives
 * NULL if it fails. The thread of a dial that was given up may still use `options`. */
natsConnection *dial(natsOptions *options, const char *url, int64_t patience_ms,
                     const atomic_bool *is_cancelled, struct planlatch_error *error);
