/* A serialised message, shared by every connection that still has to send it. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/value.h>

struct outgoing {
    char *line;
    size_t length;
    char *receipt; /* if set, the handler is told when a queued copy has been written */
    size_t references;
    size_t queues; /* how many connections have it queued */
};

#define AUTO_OUTGOING CLEANUP(outgoing_release)

/* One line made of these pieces, and a newline. */
struct outgoing *outgoing_join(const struct planlatch_text *pieces, size_t count);

/* Another reference. Only one thread at a time may hold any. */
struct outgoing *outgoing_share(struct outgoing *outgoing);
void outgoing_release(struct outgoing **outgoing);
