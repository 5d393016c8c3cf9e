#include "seal.h"

#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>
#include <uthash.h>

#define NONCE_BYTES crypto_aead_xchacha20poly1305_ietf_NPUBBYTES
#define TAG_BYTES crypto_aead_xchacha20poly1305_ietf_ABYTES
#define WRAP_BYTES (crypto_box_SEALBYTES + sizeof(struct wrapped))
#define CONTENT_KEYS_KEPT 8192

/* What each recipient finds in its wrap. So not even the sender's key is in the clear. */
struct wrapped {
    unsigned char key[crypto_aead_xchacha20poly1305_ietf_KEYBYTES];
    unsigned char sender[crypto_sign_PUBLICKEYBYTES];
};

/* Wrapping and unwrapping are slow, so each is done once for many documents. */
struct content_key {
    struct hash id; /* of the recipients when sending, and of the wraps when receiving */
    struct wrapped wrapped;
    struct buffer wraps; /* when sending: their count in one byte, and then each */
    bool is_ours;        /* when receiving */
    UT_hash_handle hh;
};

static void forget(struct content_key **keys) {
    struct content_key *key = *keys, *next;
    HASH_CLEAR(hh, *keys);
    for (; key; key = next) {
        next = key->hh.next;
        buffer_deinit(&key->wraps);
        free(key);
    }
}

void seals_deinit(struct seals *seals) {
    forget(&seals->sending);
    forget(&seals->receiving);
}

static struct content_key *find_or_add(struct content_key **keys, struct hash id, bool *is_new) {
    struct content_key *key;
    HASH_FIND_STR(*keys, id.hex, key);
    *is_new = !key;
    if (key)
        return key;
    if (HASH_COUNT(*keys) == CONTENT_KEYS_KEPT)
        forget(keys);
    key = alloc_zeroed(1, sizeof *key);
    key->id = id;
    HASH_ADD_STR(*keys, id.hex, key);
    return key;
}

static const unsigned char *bytes_of(struct planlatch_text text) {
    return (const unsigned char *)text.data;
}

static void add_bytes(struct buffer *buffer, const unsigned char *bytes, size_t count) {
    buffer_add(buffer, (struct planlatch_text){(const char *)bytes, count});
}

static const struct content_key *key_to_send(struct seals *seals, json_t *recipients) {
    bool is_new;
    struct content_key *key =
        find_or_add(&seals->sending,
                    hash_of_new(json_pack("[s O]", "planlatch recipients", recipients)), &is_new);
    if (!is_new)
        return key;
    crypto_aead_xchacha20poly1305_ietf_keygen(key->wrapped.key);
    crypto_sign_ed25519_sk_to_pk(key->wrapped.sender, seals->signer.secret);
    add_bytes(&key->wraps, &(unsigned char){0}, 1);
    for (size_t i = 0; i < json_array_size(recipients); i++) {
        unsigned char public[crypto_box_PUBLICKEYBYTES], wrap[WRAP_BYTES];
        struct hash recipient;
        if (hash_parse(planlatch_text_of_json(json_array_get(recipients, i)), &recipient) &&
            keys_for_sealing(&recipient, public) &&
            crypto_box_seal(wrap, (unsigned char *)&key->wrapped, sizeof key->wrapped, public) ==
                0) {
            add_bytes(&key->wraps, wrap, sizeof wrap);
            key->wraps.data[0]++;
        }
    }
    return key;
}

static const struct content_key *key_received(struct seals *seals, struct planlatch_text wraps) {
    unsigned char id[crypto_generichash_BYTES];
    crypto_generichash(id, sizeof id, bytes_of(wraps), wraps.length, NULL, 0);
    bool is_new;
    struct content_key *key = find_or_add(&seals->receiving, hash_from_bytes(id), &is_new);
    unsigned char public[crypto_box_PUBLICKEYBYTES], secret[crypto_box_SECRETKEYBYTES];
    if (!is_new || crypto_sign_ed25519_sk_to_curve25519(secret, seals->signer.secret) < 0)
        return key;
    crypto_scalarmult_base(public, secret);
    for (size_t at = 1; at < wraps.length && !key->is_ours; at += WRAP_BYTES)
        key->is_ours = crypto_box_seal_open((unsigned char *)&key->wrapped, bytes_of(wraps) + at,
                                            WRAP_BYTES, public, secret) == 0;
    return key;
}

/* The signature covers the place and the recipients, so that whoever can read a document still
 * cannot move it, or pass it on as if it had been sent to someone else. */
static crypto_sign_state text_to_sign(const char *subject, struct planlatch_text wraps,
                                      const unsigned char *json, size_t length) {
    static const char purpose[] = "planlatch/2 document";
    crypto_sign_state state;
    crypto_sign_init(&state);
    crypto_sign_update(&state, (const unsigned char *)purpose, sizeof purpose);
    crypto_sign_update(&state, (const unsigned char *)subject, strlen(subject) + 1);
    crypto_sign_update(&state, bytes_of(wraps), wraps.length);
    crypto_sign_update(&state, json, length);
    return state;
}

static int add_json(const char *text, size_t length, void *buffer) {
    buffer_add(buffer, (struct planlatch_text){text, length});
    return 0;
}

void seal_document(struct seals *seals, json_t *recipients, const char *subject,
                   const json_t *document, struct buffer *sealed) {
    static const unsigned char room[crypto_sign_BYTES + NONCE_BYTES];
    const struct content_key *key = key_to_send(seals, recipients);
    buffer_add(sealed, buffer_text(&key->wraps));
    size_t nonce_at = sealed->length;
    add_bytes(sealed, room, NONCE_BYTES + crypto_sign_BYTES);
    json_dump_callback(document, add_json, sealed, JSON_COMPACT);
    size_t length = sealed->length - nonce_at - NONCE_BYTES;
    add_bytes(sealed, room, TAG_BYTES);

    unsigned char *nonce = (unsigned char *)sealed->data + nonce_at, *plain = nonce + NONCE_BYTES;
    crypto_sign_state text = text_to_sign(subject, buffer_text(&key->wraps),
                                          plain + crypto_sign_BYTES, length - crypto_sign_BYTES);
    crypto_sign_final_create(&text, plain, NULL, seals->signer.secret);
    randombytes_buf(nonce, NONCE_BYTES);
    crypto_aead_xchacha20poly1305_ietf_encrypt(plain, NULL, plain, length, NULL, 0, NULL, nonce,
                                               key->wrapped.key);
}

static json_t *refuse(int code, const char *problem, struct planlatch_error *error) {
    planlatch_fail(error, code, "%s", problem);
    return NULL;
}

json_t *seal_open(struct seals *seals, const char *subject, struct planlatch_text sealed,
                  struct hash *signer, struct planlatch_error *error) {
    size_t count = sealed.length ? bytes_of(sealed)[0] : 0;
    struct planlatch_text wraps = {sealed.data, 1 + count * WRAP_BYTES};
    if (!count || count > SEAL_RECIPIENTS_MAX ||
        sealed.length < wraps.length + NONCE_BYTES + crypto_sign_BYTES + TAG_BYTES)
        return refuse(PLANLATCH_ERROR_PARSE, "it is not sealed", error);
    const struct content_key *key = key_received(seals, wraps);
    if (!key->is_ours)
        return refuse(PLANLATCH_ERROR_NOT_ALLOWED, "it is sealed to other keys", error);

    const unsigned char *nonce = bytes_of(sealed) + wraps.length;
    size_t length = sealed.length - wraps.length - NONCE_BYTES - TAG_BYTES;
    AUTO_FREE unsigned char *plain = alloc_zeroed(length + 1, 1);
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(plain, NULL, NULL, nonce + NONCE_BYTES,
                                                   length + TAG_BYTES, NULL, 0, nonce,
                                                   key->wrapped.key) < 0)
        return refuse(PLANLATCH_ERROR_PARSE, "it has been altered", error);
    unsigned char *json = plain + crypto_sign_BYTES;
    length -= crypto_sign_BYTES;
    crypto_sign_state text = text_to_sign(subject, wraps, json, length);
    if (crypto_sign_final_verify(&text, plain, key->wrapped.sender) < 0)
        return refuse(PLANLATCH_ERROR_PARSE, "its signature is wrong", error);
    *signer = hash_from_bytes(key->wrapped.sender);
    json_auto_t *document = planlatch_message_parse((char *)json, length, error);
    if (document && !json_is_object(document))
        return refuse(PLANLATCH_ERROR_PARSE, "it is not a JSON object", error);
    return TAKE(document);
}
