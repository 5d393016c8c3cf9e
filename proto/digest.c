#include "digest.h"

#include "support/alloc.h"

#include <sodium.h>
#include <string.h>

/* Digests are stored, so a new member must leave the digest of a record without it as it is. */
static const struct member {
    const char *name;
    bool may_differ; /* when sent again; the first value stays */
} members[] = {
    {"summary", false},    {"agent", false},        {"sessionId", false},
    {"subagentId", false}, {"cwd", false},          {"host", false},
    {"actions", false},    {"actionNotes", false},  {"canEdit", false},
    {"canDefer", false},   {"via", true},           {"recommendedAction", true},
    {"planConfig", true},  {"sessionConfig", true}, {"ask", false},
    {"priorMode", true},   {"priorModeNote", true}, {"canAutoApproveEdits", false},
};

/* An empty text says no more than an absent one. */
static json_t *value_of(const json_t *record, const struct member *member) {
    json_t *value = json_object_get(record, member->name);
    return json_is_string(value) && !json_string_length(value) ? NULL : value;
}

json_t *digest_of(const json_t *record, struct planlatch_text content) {
    json_auto_t *decided = json_object();
    for (const struct member *member = members; member < members + COUNT_OF(members); member++)
        if (value_of(record, member))
            json_object_set_nocheck(decided, member->name, value_of(record, member));
    AUTO_FREE char *text = alloc_check(json_dumps(decided, JSON_COMPACT | JSON_SORT_KEYS));

    /* A JSON object shows where it ends, so no text can move between it and the content. */
    crypto_generichash_state state;
    unsigned char hash[crypto_generichash_BYTES];
    char hex[2 * sizeof hash + 1];
    crypto_generichash_init(&state, NULL, 0, sizeof hash);
    crypto_generichash_update(&state, (const unsigned char *)text, strlen(text));
    crypto_generichash_update(&state, (const unsigned char *)content.data, content.length);
    crypto_generichash_final(&state, hash, sizeof hash);
    return json_string_nocheck(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
}

const char *digest_changed_member(const json_t *first, const json_t *again) {
    for (const struct member *member = members; member < members + COUNT_OF(members); member++) {
        const json_t *a = value_of(first, member), *b = value_of(again, member);
        if (!member->may_differ && (a || b) && !json_equal(a, b))
            return member->name;
    }
    return NULL;
}

json_t *digest_sha256(struct planlatch_text text) {
    unsigned char hash[crypto_hash_sha256_BYTES];
    char hex[2 * sizeof hash + 1];
    crypto_hash_sha256(hash, (const unsigned char *)text.data, text.length);
    return json_string_nocheck(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
}
