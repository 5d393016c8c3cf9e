/* A serialised message, shared by every connection that still has to send it. */
#pragma once

#include "proto/support/cleanup.h"
#include <jansson.h>

struct outgoing {
    char *line;
    size_t length;
    char *receipt; /* if set, the handler is told when a queued copy has been written */
    size_t references;
    size_t queues; /* how many connections have it queued */
};

#define AUTO_OUTGOING CLEANUP(outgoing_release)

/* Takes over the message. */
struct outgoing *outgoing_new(json_t *message);
void outgoing_release(struct outgoing **outgoing);
