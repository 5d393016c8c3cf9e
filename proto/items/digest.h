/* A record's digest: one string for all that the person decides on. Not part of the public API. */
#pragma once

#include <planlatch/value.h>

/* A JSON string of 64 hex digits, for a record and the long text that goes with it. */
json_t *digest_of(const json_t *record, struct planlatch_text content);

/* The same for a text alone. */
json_t *digest_of_text(struct planlatch_text text);

/* Names a member in which a request that is sent again may not differ from the first, and does.
 * NULL when there is none. The long text is not compared. */
const char *digest_changed_member(const json_t *first, const json_t *again);

/* The SHA-256 of a text, as a JSON string of hex digits. A browser can work that out too. */
json_t *digest_sha256(struct planlatch_text text);
