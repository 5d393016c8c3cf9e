/* Documents on their way to the server, in order. Each stays until the server has stored it.
 *
 * An acknowledgement does not say what it is for. So messages count as stored only once there are
 * as many acknowledgements as messages. */
#pragma once

#include "clients/base/text/buffer.h"

struct outbox {
    struct outgoing *queue;
    size_t unacknowledged, window_bytes;
    json_t *long_ones; /* by subject, how many parts may be stored, if that is more than one */
};

void outbox_deinit(struct outbox *outbox);

/* Takes the place of whatever has that subject, here and on the server. An empty text erases it
 * there. This takes the text's memory over. */
void outbox_put(struct outbox *outbox, const char *subject, struct buffer text);

/* The server may hold this many parts from an earlier run. */
void outbox_note_parts(struct outbox *outbox, const char *subject, size_t count);
bool outbox_has(const struct outbox *outbox, const char *subject);

/* Gives the next message's subject, or NULL if none may be sent now. Free it. */
char *outbox_next(struct outbox *outbox, struct buffer *message);
void outbox_acknowledge(struct outbox *outbox);

/* After a lost connection: all that is still here will be sent again. */
void outbox_rewind(struct outbox *outbox);
