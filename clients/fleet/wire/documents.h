/* What crosses between a machine and its reviewers: made from the one daemon's records, and made
 * into calls to the other. Only the members that are named here cross, in either direction. */
#pragma once

#include "keys.h"

#define MANIFEST_INTERVAL_MS 10000
#define MANIFEST_SESSIONS_MAX 200

/* A pending item, from its whole record. */
json_t *offer_of(const json_t *record);

/* Names one asking of one text on one machine. Each side works it out for itself. */
struct hash offer_key(const char *machine, json_t *offer);

/* The id of an item in a reviewer's daemon. It is asked anew, as a further attempt, if it ends
 * there while it still waits at home. Free it. */
char *offer_local_id(const struct hash *key, int attempt);

/* The params of plan.request or item.ask. `warning` may be NULL. */
json_t *offer_import(const json_t *offer, const char *machine, const struct hash *key, int attempt,
                     const char *warning);

/* How an item ended, which reads like a record. */
json_t *ending_of(const json_t *record);

/* The params of item.cancel, for an item that somebody else answered, or that just ended. */
json_t *ending_import(const json_t *ending, const char *machine);

/* For a manifest: this daemon's own sessions, as many as fit, and first those that need a person.
 */
json_t *sessions_export(json_t *by_ref);

/* The imports give the params of session.report and prompt.report. */
json_t *session_import(const json_t *session, const char *machine);
json_t *prompt_export(const json_t *record);
json_t *prompt_import(const json_t *prompt, const char *machine);

/* What a reviewer signs, from the whole record of an item that was answered or handed back. */
json_t *statement_of(const json_t *record, const char *reviewer);

/* The call that carries a statement out on the item of an offer. */
json_t *statement_import(const json_t *statement, const json_t *offer, const char **method);

/* Names a signed statement. It starts with the attempt. */
struct receipt {
    char text[48];
};
struct receipt receipt_of(json_t *signed_statement);
