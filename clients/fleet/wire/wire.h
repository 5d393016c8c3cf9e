/* How a sealed document travels as NATS messages.
 * docs/internals/fleet-protocol.md has the format. */
#pragma once

#include "clients/base/text/buffer.h"
#include "keys.h"

#define WIRE_VERSION 2
#define WIRE_PART_BYTES ((size_t)128 << 10)
#define WIRE_MESSAGE_BYTES (WIRE_PART_BYTES + 64)
#define WIRE_DOCUMENT_BYTES ((size_t)20 << 20)
#define WIRE_NAME_SIZE 64
#define WIRE_BOOT_LENGTH 16
#define WIRE_MANIFEST_TOPIC "0"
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

/* A topic that tells the server nothing of the two texts that it stands for. */
struct wire_topic {
    char name[33];
};
struct wire_topic wire_topic_for(const char *boot, const char *id);

size_t wire_part_count(size_t length);

/* Version 1 sent its manifest under this topic, which has no boot before it. What is sent there now
 * is an upgrade notice: it has that version's header, and wire_take passes over it. */
#define WIRE_UPGRADE_NOTICE_TOPIC "manifest"

/* `set` tells the parts of one document from those of another. Only an upgrade notice has 0. */
void wire_add_part(struct buffer *message, struct planlatch_text text, uint32_t set, size_t index);

struct wire_message {
    enum {
        WIRE_NOTHING,
        WIRE_WHOLE,
        WIRE_ERASED,
        WIRE_OTHER_VERSION,
    } kind;
    char machine[WIRE_NAME_SIZE], boot[WIRE_BOOT_LENGTH + 1], topic[WIRE_NAME_SIZE];
    unsigned long version;
    struct buffer sealed; /* of a whole one */
    int64_t age_ms;       /* how long it had been on the server; for the reader to fill in */
};

/* Documents that have come in part. Start from NULL. */
struct wire_unfinished;
void wire_forget(struct wire_unfinished **unfinished);

/* Takes one part, and fills in `message`. Its buffer is the caller's. */
bool wire_take(struct wire_unfinished **unfinished, const char *subject, struct planlatch_text data,
               struct wire_message *message, struct planlatch_error *error);
