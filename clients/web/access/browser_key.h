/* How a browser on this machine gets each run's token by itself, so that a bookmark needs none.
 *
 * With a token in hand, the page fetches the key once, and stores it so that scripts can sign with
 * it but not read it. Later it signs the run's challenge. Whoever holds the port between two runs
 * can get signatures, but does not know the next challenge. */
#pragma once

#include <planlatch/error.h>

#define BROWSER_KEY_BYTES 32

struct browser_key {
    unsigned char key[BROWSER_KEY_BYTES];
    char challenge[2 * BROWSER_KEY_BYTES + 1];
};

/* Each port has a key of its own, so that one run's challenge cannot be signed at another port. If
 * it cannot be kept on disk, this fails, and gives a key that lasts for this run. */
bool browser_key_load(struct browser_key *key, int port, struct planlatch_error *error);

/* The key, as a JSON string of hex digits. */
json_t *browser_key_encode(const struct browser_key *key);

/* `proof` is the HMAC-SHA-256 of the challenge, in hex. */
bool browser_key_accepts(const struct browser_key *key, const char *proof);
