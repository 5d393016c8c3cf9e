#include "digest.h"

#include "members.h"
#include "proto/support/alloc.h"

#include <sodium.h>
#include <string.h>

json_t *digest_of(const json_t *record, struct planlatch_text content) {
    json_auto_t *decided = members_pick(record, MEMBER_DIGESTED);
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

json_t *digest_of_text(struct planlatch_text text) {
    json_auto_t *nothing = json_object();
    return digest_of(nothing, text);
}

const char *digest_changed_member(const json_t *first, const json_t *again) {
    json_auto_t *before = members_pick(first, MEMBER_FIXED);
    json_auto_t *after = members_pick(again, MEMBER_FIXED);
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_FIXED, &i));) {
        const json_t *a = json_object_get(before, name), *b = json_object_get(after, name);
        if ((a || b) && !json_equal(a, b))
            return name;
    }
    return NULL;
}

json_t *digest_sha256(struct planlatch_text text) {
    unsigned char hash[crypto_hash_sha256_BYTES];
    char hex[2 * sizeof hash + 1];
    crypto_hash_sha256(hash, (const unsigned char *)text.data, text.length);
    return json_string_nocheck(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
}
