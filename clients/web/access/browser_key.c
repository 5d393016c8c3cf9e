#include "browser_key.h"

#include "clients/base/system/file.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"

#include <sodium.h>
#include <string.h>

#define HEX_LENGTH ((size_t)2 * BROWSER_KEY_BYTES)
#define FILE_BYTES_MAX 1024

static bool load_secret(char secret[HEX_LENGTH + 1], struct planlatch_error *error) {
    if (!id_fill_random(secret, HEX_LENGTH + 1, error))
        abort();
    AUTO_FREE char *path = file_state_path("web/key", error);
    AUTO_CONTENTS struct file_contents kept = {0};
    bool is_read = path && file_read_regular(path, FILE_BYTES_MAX, &kept);
    struct planlatch_text hex = planlatch_text_trim(file_text(&kept));
    if (!is_read || hex.length != HEX_LENGTH)
        return path && file_replace(path, planlatch_text_of(secret), error);
    memcpy(secret, hex.data, HEX_LENGTH);
    return true;
}

bool browser_key_load(struct browser_key *key, int port, struct planlatch_error *error) {
    char secret[HEX_LENGTH + 1];
    bool is_kept = load_secret(secret, error);
    AUTO_FREE char *use = alloc_format("port %d", port);
    crypto_generichash(key->key, sizeof key->key, (unsigned char *)use, strlen(use),
                       (unsigned char *)secret, HEX_LENGTH);
    if (!id_fill_random(key->challenge, sizeof key->challenge, error))
        abort();
    return is_kept;
}

json_t *browser_key_encode(const struct browser_key *key) {
    char hex[HEX_LENGTH + 1];
    return json_string(sodium_bin2hex(hex, sizeof hex, key->key, sizeof key->key));
}

bool browser_key_accepts(const struct browser_key *key, const char *proof) {
    unsigned char signature[crypto_auth_hmacsha256_BYTES];
    return proof && strlen(proof) == 2 * sizeof signature &&
           sodium_hex2bin(signature, sizeof signature, proof, strlen(proof), NULL, NULL, NULL) ==
               0 &&
           crypto_auth_hmacsha256_verify(signature, (const unsigned char *)key->challenge,
                                         HEX_LENGTH, key->key) == 0;
}
