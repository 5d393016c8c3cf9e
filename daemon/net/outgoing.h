/* A serialised message, shared by every connection that still has to send it. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/value.h>

struct outgoing {
    char *line;
    size_t length, capacity;
    char *receipt; /* if set, the handler is told when a queued copy has been written */
    size_t references;
    size_t queues; /* how many connections have it queued */
};

#define AUTO_OUTGOING CLEANUP(outgoing_release)

struct outgoing *outgoing_new(void);

/* Makes room for so many more bytes at once, so that a long line is not moved again and again. */
void outgoing_reserve(struct outgoing *outgoing, size_t bytes);

/* Appends to its line, which must end with a newline before it is sent. */
void outgoing_add(struct outgoing *outgoing, struct planlatch_text text);

/* Another reference. Only one thread at a time may hold any. */
struct outgoing *outgoing_share(struct outgoing *outgoing);
void outgoing_release(struct outgoing **outgoing);
