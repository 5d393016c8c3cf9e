/* The fleet's hashes and signatures. All are written in hex. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>
#include <sodium.h>

struct hash {
    char hex[2 * crypto_generichash_BYTES + 1];
};

/* Of a JSON array, whose first element says what the hash is for. */
struct hash hash_of_new(json_t *array);

/* Reads a hash or a public key, in either letter case. */
bool hash_parse(struct planlatch_text text, struct hash *hash);

/* Names this daemon, whatever name it shares under. */
bool keys_load_home(const char *socket_path, struct hash *home, struct planlatch_error *error);

struct signer {
    unsigned char secret[crypto_sign_SECRETKEYBYTES];
    struct hash public;
};

/* Makes the reviewer's key on first use. */
bool keys_load_signer(struct signer *signer, struct planlatch_error *error);

/* Gives {statement, signer, signature}. */
json_t *keys_sign_new(const struct signer *signer, json_t *statement);

/* Whether its signer signed its statement. Who that is, is for the caller to check. */
bool keys_verify(const json_t *signed_statement);
