/* Signs a document and encrypts it for its recipients, in either direction.
 * docs/internals/fleet-protocol.md has the format. */
#pragma once

#include "clients/base/text/buffer.h"
#include "keys.h"

#define SEAL_RECIPIENTS_MAX 100

/* Start from the first member. The content keys last as long as this does. */
struct seals {
    struct signer signer;
    struct content_key *sending, *receiving;
};

void seals_deinit(struct seals *seals);

/* `recipients` is an array of public keys. It opens only under the same `subject`. */
void seal_document(struct seals *seals, json_t *recipients, const char *subject,
                   const json_t *document, struct buffer *sealed);

/* Gives the document and who signed it. Whether they are trusted is for the caller to check. The
 * error is NOT_ALLOWED if it is sealed to others only. */
json_t *seal_open(struct seals *seals, const char *subject, struct planlatch_text sealed,
                  struct hash *signer, struct planlatch_error *error);
