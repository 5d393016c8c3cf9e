#include "keys.h"

#include "clients/base/system/file.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define SECRET_BYTES crypto_sign_SEEDBYTES

static int add_to_hash(const char *bytes, size_t count, void *state) {
    return crypto_generichash_update(state, (const unsigned char *)bytes, count);
}

static struct hash hex_of(const unsigned char bytes[crypto_generichash_BYTES]) {
    struct hash hash;
    sodium_bin2hex(hash.hex, sizeof hash.hex, bytes, crypto_generichash_BYTES);
    return hash;
}

struct hash hash_of_new(json_t *array) {
    crypto_generichash_state state;
    unsigned char bytes[crypto_generichash_BYTES];
    crypto_generichash_init(&state, NULL, 0, sizeof bytes);
    if (json_dump_callback(array, add_to_hash, &state, JSON_COMPACT | JSON_SORT_KEYS) < 0)
        abort();
    json_decref(array);
    crypto_generichash_final(&state, bytes, sizeof bytes);
    return hex_of(bytes);
}

static bool read_hex(struct planlatch_text text, unsigned char *bytes, size_t count) {
    return text.length == 2 * count &&
           sodium_hex2bin(bytes, count, text.data, text.length, NULL, NULL, NULL) == 0;
}

bool hash_parse(struct planlatch_text text, struct hash *hash) {
    unsigned char bytes[crypto_generichash_BYTES];
    if (!read_hex(text, bytes, sizeof bytes))
        return false;
    *hash = hex_of(bytes);
    return true;
}

/* A file that is there is never written over: machines may trust what it holds. */
static bool load_secret(const char *name, unsigned char secret[SECRET_BYTES],
                        struct planlatch_error *error) {
    AUTO_FREE char *path = file_state_path(name, error);
    if (!path || sodium_init() < 0)
        return false;
    randombytes_buf(secret, SECRET_BYTES);
    AUTO_FREE char *line = alloc_format("%s\n", hex_of(secret).hex);
    AUTO_CONTENTS struct file_contents kept = {0};
    if (!file_create_unless_there(path, planlatch_text_of(line), error) ||
        !file_read(path, 1 << 20, &kept, error))
        return false;
    return read_hex(planlatch_text_trim(file_text(&kept)), secret, SECRET_BYTES) ||
           planlatch_fail(
               error, PLANLATCH_ERROR_INVALID_PARAMS,
               "%s does not hold 64 hex digits; restore it, or delete it to get a new one", path);
}

bool keys_load_home(const char *socket_path, struct hash *home, struct planlatch_error *error) {
    unsigned char secret[SECRET_BYTES], bytes[crypto_generichash_BYTES];
    if (!load_secret("fleet/id", secret, error))
        return false;
    crypto_generichash(bytes, sizeof bytes, (const unsigned char *)socket_path, strlen(socket_path),
                       secret, sizeof secret);
    *home = hex_of(bytes);
    return true;
}

bool keys_load_signer(struct signer *signer, struct planlatch_error *error) {
    unsigned char seed[SECRET_BYTES], public[crypto_sign_PUBLICKEYBYTES];
    if (!load_secret("fleet/key", seed, error))
        return false;
    crypto_sign_seed_keypair(public, signer->secret, seed);
    signer->public = hex_of(public);
    return true;
}

static struct hash text_to_sign(json_t *statement) {
    return hash_of_new(json_pack("[s O?]", "planlatch statement", statement));
}

json_t *keys_sign_new(const struct signer *signer, json_t *statement) {
    struct hash text = text_to_sign(statement);
    unsigned char signature[crypto_sign_BYTES];
    char hex[2 * sizeof signature + 1];
    crypto_sign_detached(signature, NULL, (unsigned char *)text.hex, strlen(text.hex),
                         signer->secret);
    return json_pack("{so ss ss}", "statement", statement, "signer", signer->public.hex,
                     "signature", sodium_bin2hex(hex, sizeof hex, signature, sizeof signature));
}

bool keys_verify(const json_t *signed_statement) {
    unsigned char signature[crypto_sign_BYTES], public[crypto_sign_PUBLICKEYBYTES];
    struct hash text = text_to_sign(json_object_get(signed_statement, "statement"));
    return read_hex(fields_peek(signed_statement, "signature"), signature, sizeof signature) &&
           read_hex(fields_peek(signed_statement, "signer"), public, sizeof public) &&
           crypto_sign_verify_detached(signature, (unsigned char *)text.hex, strlen(text.hex),
                                       public) == 0;
}
