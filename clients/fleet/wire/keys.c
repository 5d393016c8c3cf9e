#include "keys.h"

#include "clients/base/system/file.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <limits.h>
#include <string.h>

#define SECRET_BYTES crypto_sign_SEEDBYTES

static int add_to_hash(const char *bytes, size_t count, void *state) {
    return crypto_generichash_update(state, (const unsigned char *)bytes, count);
}

struct hash hash_from_bytes(const unsigned char bytes[crypto_generichash_BYTES]) {
    struct hash hash;
    sodium_bin2hex(hash.hex, sizeof hash.hex, bytes, crypto_generichash_BYTES);
    return hash;
}

struct hash hash_random(void) {
    unsigned char bytes[crypto_generichash_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return hash_from_bytes(bytes);
}

struct hash hash_of_new(json_t *array) {
    crypto_generichash_state state;
    unsigned char bytes[crypto_generichash_BYTES];
    crypto_generichash_init(&state, NULL, 0, sizeof bytes);
    if (json_dump_callback(array, add_to_hash, &state, JSON_COMPACT | JSON_SORT_KEYS) < 0)
        abort();
    json_decref(array);
    crypto_generichash_final(&state, bytes, sizeof bytes);
    return hash_from_bytes(bytes);
}

static bool read_hex(struct planlatch_text text, unsigned char *bytes, size_t count) {
    return text.length == 2 * count &&
           sodium_hex2bin(bytes, count, text.data, text.length, NULL, NULL, NULL) == 0;
}

bool hash_parse(struct planlatch_text text, struct hash *hash) {
    unsigned char bytes[crypto_generichash_BYTES];
    if (!read_hex(text, bytes, sizeof bytes))
        return false;
    *hash = hash_from_bytes(bytes);
    return true;
}

bool keys_for_sealing(const struct hash *public, unsigned char key[crypto_box_PUBLICKEYBYTES]) {
    unsigned char bytes[crypto_sign_PUBLICKEYBYTES];
    return read_hex(planlatch_text_of(public->hex), bytes, sizeof bytes) &&
           crypto_sign_ed25519_pk_to_curve25519(key, bytes) == 0;
}

/* A file that is there is never written over: machines may trust what it holds. */
static bool load_secret(const char *path, unsigned char secret[SECRET_BYTES],
                        struct planlatch_error *error) {
    if (!path || sodium_init() < 0)
        return false;
    randombytes_buf(secret, SECRET_BYTES);
    AUTO_FREE char *line = alloc_format("%s\n", hash_from_bytes(secret).hex);
    AUTO_CONTENTS struct file_contents kept = {0};
    if (!file_create_unless_there(path, planlatch_text_of(line), error) ||
        !file_read(path, 1 << 20, &kept, error))
        return false;
    return read_hex(planlatch_text_trim(file_text(&kept)), secret, SECRET_BYTES) ||
           planlatch_fail(
               error, PLANLATCH_ERROR_INVALID_PARAMS,
               "%s does not hold 64 hex digits; restore it, or delete it to get a new one", path);
}

/* The runtime folder is emptied at each boot. Where /tmp stands in for it, the file may be on a
 * copied disk or in a container's image, which the kernel's id and the host name tell apart. */
bool keys_load_boot(const char *socket_path, struct hash *boot, struct planlatch_error *error) {
    AUTO_FREE char *path = alloc_format("%s.fleet-boot", socket_path);
    unsigned char secret[SECRET_BYTES], bytes[crypto_generichash_BYTES];
    if (!load_secret(path, secret, error))
        return false;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    AUTO_FREE char *where = alloc_format("%s %s %s", linux_boot_id().text, host, socket_path);
    crypto_generichash(bytes, sizeof bytes, (unsigned char *)where, strlen(where), secret,
                       sizeof secret);
    *boot = hash_from_bytes(bytes);
    return true;
}

struct signer keys_signer_of(const unsigned char seed[crypto_sign_SEEDBYTES]) {
    struct signer signer;
    unsigned char public[crypto_sign_PUBLICKEYBYTES];
    crypto_sign_seed_keypair(public, signer.secret, seed);
    signer.public = hash_from_bytes(public);
    return signer;
}

static bool load_signer(const char *name, struct signer *signer, struct planlatch_error *error) {
    AUTO_FREE char *path = file_state_path(name, error);
    unsigned char seed[SECRET_BYTES];
    if (!load_secret(path, seed, error))
        return false;
    *signer = keys_signer_of(seed);
    return true;
}

bool keys_load_reviewer(struct signer *signer, struct planlatch_error *error) {
    return load_signer("fleet/key", signer, error);
}

bool keys_load_machine(struct signer *signer, struct planlatch_error *error) {
    return load_signer("fleet/machine-key", signer, error);
}
