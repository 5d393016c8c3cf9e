/* What crosses between a machine and its reviewers: made from the one daemon's records, and made
 * into calls to the other. Only the members that are named here cross, in either direction.
 * A `source` is the result of address_to_imported. */
#pragma once

#include "address.h"

#define MANIFEST_INTERVAL_MS 10000
#define MANIFEST_SESSIONS_MAX 200
#define MANIFEST_PROMPTS_MAX 64
#define MACHINE_UNREACHABLE_MS 35000

/* A pending item, from its whole record. */
json_t *offer_of(const json_t *record);

/* Names one asking of one text on one machine. Each side works it out for itself. */
struct hash offer_key(const struct address *machine, json_t *offer);

/* The id of an item in a reviewer's daemon. It is asked anew, as a further attempt, if it ends
 * there while it still waits at home. Free it. */
char *offer_local_id(const struct hash *key, int attempt);

/* The params of item.ask. `warning` may be NULL. */
json_t *offer_import(const json_t *offer, json_t *source, const struct hash *key, int attempt,
                     const char *warning);

/* How an item ended, which reads like a record. */
json_t *ending_of(const json_t *record);

/* The params of item.cancel, for an item that somebody else answered, or that just ended. */
json_t *ending_import(const json_t *ending, const char *machine);

/* For a manifest: this daemon's own sessions, as many as fit, and first those that need a person.
 */
json_t *sessions_export(json_t *by_ref);

/* The imports give the params of session.report and prompt.report. */
json_t *session_import(const json_t *session, json_t *source);
json_t *prompt_export(const json_t *record);
json_t *prompt_import(const json_t *prompt, json_t *source);

/* What a reviewer signs, from the whole record of an item that was answered or handed back. */
json_t *statement_of(const json_t *record, const char *reviewer);

/* The call that carries a statement out on the item of an offer. */
json_t *statement_import(const json_t *statement, const json_t *offer, const char **method);

/* Names a statement and its signer. It starts with the attempt. */
struct receipt {
    char text[48];
};
struct receipt receipt_of(json_t *statement, const struct hash *signer);
