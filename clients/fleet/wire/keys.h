/* The fleet's hashes and keys. All are written in hex. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>
#include <sodium.h>

#define KEY_SHOWN 8 /* digits, where a person reads of a key */

struct hash {
    char hex[2 * crypto_generichash_BYTES + 1];
};

struct hash hash_from_bytes(const unsigned char bytes[crypto_generichash_BYTES]);
struct hash hash_random(void);

/* Of a JSON array, whose first element says what the hash is for. */
struct hash hash_of_new(json_t *array);

/* Reads a hash or a public key, in either letter case. */
bool hash_parse(struct planlatch_text text, struct hash *hash);

/* The form of a public key that one seals to. False if it is not a key. */
bool keys_for_sealing(const struct hash *public, unsigned char key[crypto_box_PUBLICKEYBYTES]);

/* Names this daemon until its machine next starts. A copy of the disk gets another name. */
bool keys_load_boot(const char *socket_path, struct hash *boot, struct planlatch_error *error);

struct signer {
    unsigned char secret[crypto_sign_SECRETKEYBYTES];
    struct hash public;
};

struct signer keys_signer_of(const unsigned char seed[crypto_sign_SEEDBYTES]);

/* Each makes its key on first use. */
bool keys_load_reviewer(struct signer *signer, struct planlatch_error *error);
bool keys_load_machine(struct signer *signer, struct planlatch_error *error);
