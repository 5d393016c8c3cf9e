/* Scope-bound ownership of a client. Not part of the public API. */
#pragma once

#include "cleanup.h"
#include <planlatch/client.h>

#define AUTO_CLIENT CLEANUP(cleanup_client)

static inline void cleanup_client(struct planlatch_client **client) {
    planlatch_client_free(*client);
}
