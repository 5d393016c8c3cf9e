/* How a document, which is a JSON object, travels as NATS messages.
 * docs/internals/fleet-protocol.md has the format. */
#pragma once

#include "clients/base/text/buffer.h"
#include <planlatch/error.h>

#define WIRE_PART_BYTES ((size_t)128 << 10)
#define WIRE_MESSAGE_BYTES (WIRE_PART_BYTES + 64)
#define WIRE_DOCUMENT_BYTES ((size_t)20 << 20)
#define WIRE_NAME_SIZE 64
#define WIRE_KEPT_MS INT64_C(86400000) /* a day */

/* A machine sends FROM itself, and reviewers send TO it. */
enum wire_direction {
    WIRE_FROM,
    WIRE_TO
};

const char *wire_stream(enum wire_direction direction);

/* `rest` is a topic, or a wildcard. Free it. */
char *wire_subject(enum wire_direction direction, const char *machine, const char *rest);

/* What the subjects start with on which a machine, or for NULL a reviewer, gets replies. */
char *wire_inbox(const char *machine);

/* Whether it can be a machine's name: one token of a subject. */
bool wire_is_name(struct planlatch_text name);

size_t wire_part_count(size_t length);

/* `set` tells the parts of one document from those of another. */
void wire_add_part(struct buffer *message, struct planlatch_text text, uint32_t set, size_t index);

struct wire_document {
    char machine[WIRE_NAME_SIZE], topic[WIRE_NAME_SIZE];
    json_t *body;
    int64_t age_ms; /* how long it had been on the server; for the reader to fill in */
};

/* Documents that have come in part. Start from NULL. */
struct wire_unfinished;
void wire_forget(struct wire_unfinished **unfinished);

/* Takes one message, and fills in `document`, whose body is NULL unless that was its last part. */
bool wire_take(struct wire_unfinished **unfinished, const char *subject,
               struct planlatch_text message, struct wire_document *document,
               struct planlatch_error *error);
