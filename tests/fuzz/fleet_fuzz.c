/* Each line of the input is a message from the fleet's server, which nobody has signed, so it must
 * not open. A line that is a JSON object is also a document that the other side did sign, and that
 * a reviewer and a machine take in. Their daemon says yes to everything. */
#include "fuzz.h"

#include "clients/fleet/review/machine.h"
#include "clients/fleet/review/review.h"
#include "clients/fleet/share/share.h"
#include "clients/fleet/wire/seal.h"
#include "clients/view/wording.h"
#include "proto/fields.h"

#include <planlatch/framing.h>

#define BOOT "0123456789abcdef"
#define TOPIC "planlatch.from.box." BOOT "-1"

static int64_t clock_ms;

static json_t *call_new(struct fleet_io *io, const char *method, json_t *params,
                        struct planlatch_error *error) {
    (void)io;
    REQUIRE(params && !json_object_get(params, "terminal") && !json_object_get(params, "process"));
    REQUIRE(strcmp(method, "item.answer") != 0 || json_object_get(params, "nonce"));
    json_decref(params);
    if (strcmp(method, "item.get") != 0)
        return json_pack("{sb}", "success", true);
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "no such item");
    return NULL;
}

static int64_t send_new(struct fleet_io *io, const char *method, json_t *params,
                        struct planlatch_error *error) {
    REQUIRE(!json_object_get(params, "timeoutMs") && !json_object_get(params, "keep"));
    json_decref(call_new(io, method, params, error));
    return 1;
}

static void publish_new(struct fleet_io *io, const struct address *machine, const char *topic,
                        json_t *document) {
    (void)io, (void)machine;
    REQUIRE(strspn(topic, "0123456789abcdef") == strlen(topic));
    json_decref(document);
}

static bool is_publishing(struct fleet_io *io, const struct address *machine, const char *topic) {
    (void)io, (void)machine, (void)topic;
    return false;
}

static bool is_caught_up(struct fleet_io *io) {
    return io != NULL;
}

static int64_t now(void) {
    return clock_ms;
}

static void tick_within(struct fleet_io *io, int64_t ms) {
    (void)io, (void)ms;
}

static char *read_state(const char *folder, const char *name, struct planlatch_error *error) {
    REQUIRE(!strchr(name, '/'));
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "nothing in %s", folder);
    return NULL;
}

static bool write_state(const char *folder, const char *name, const char *text,
                        struct planlatch_error *error) {
    (void)folder, (void)name, (void)text, (void)error;
    return true;
}

/* A line's first tab stands for the end of its own header. */
static void take_unsigned(struct seals *seals, struct wire_unfinished **unfinished,
                          struct planlatch_text line) {
    AUTO_BUFFER struct buffer data = {0};
    const char *tab = memchr(line.data, '\t', line.length);
    buffer_add_string(&data, tab ? "" : "planlatch/2 1 0 1\n");
    buffer_add(&data, line);
    if (tab)
        data.data[tab - line.data] = '\n';
    struct wire_message message;
    struct hash signer;
    wire_take(unfinished, TOPIC ".0", buffer_text(&data), &message, NULL);
    REQUIRE(!seal_open(seals, TOPIC, buffer_text(&message.sealed), &signer, NULL));
    buffer_deinit(&message.sealed);
}

/* Nobody could guess a challenge or a key, so `challenges: true` and `key: true` stand for them. */
static void take_signed(struct reviewer *reviewer, struct share *share, json_t *body) {
    if (fields_is_true(body, "challenges") && reviewer->machines)
        fields_put_new(body, "challenges", json_pack("{si}", reviewer->machines->challenge.hex, 0));
    json_t *offer = json_object_get(body, "offer"), *statement = json_object_get(body, "statement");
    if (offer)
        reviewer->key = offer_key(&share->address, offer);
    if (fields_is_true(body, "key"))
        fields_put_new(body, "key", json_string(reviewer->key.hex));
    if (fields_is_true(statement, "key"))
        fields_put_new(statement, "key", json_string(share->topics.list->key.hex));
    struct wire_document document = {
        "box", json_object_get(body, "clone") ? "f" : BOOT, "1", share->address.key, body, 0};
    review_role.on_document(reviewer, &document);
    share_role.on_document(share, &document);
    free(word_ending(json_object_get(body, "ending")));
    clock_ms += json_object_get(body, "later") ? MACHINE_UNREACHABLE_MS : 1000;
    review_role.on_tick(reviewer);
    share_role.on_tick(share);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct signer signer;
    if (!*signer.public.hex && sodium_init() >= 0)
        signer = keys_signer_of((unsigned char[crypto_sign_SEEDBYTES]){0});
    clock_ms = 1000000;
    struct seals seals = {.signer = signer};
    struct feed feed = {.online = true, .was_online = true};
    struct fleet_io io = {NULL,        &feed,         .call_new = call_new, send_new,
                          publish_new, is_publishing, is_caught_up,         now,
                          tick_within, read_state,    write_state};
    json_auto_t *trusted = json_pack("[s]", signer.public.hex);
    struct reviewer reviewer = {.io = io, .name = "ana"};
    struct share share = {io, address_of("box", &signer.public, ""), .trusted = trusted};
    json_auto_t *asked =
        json_pack("{s{ss ss ss}}", "params", "kind", "turn", "requestId", "t", "state", "pending");
    share_role.on_feed(&share, FEED_NOTIFICATION, asked);
    review_role.on_feed(&reviewer, FEED_ONLINE, NULL);

    struct wire_unfinished *unfinished = NULL;
    for (struct planlatch_text line, rest = fuzz_text(data, size);
         planlatch_text_next_line(&rest, &line);) {
        take_unsigned(&seals, &unfinished, line);
        AUTO_BUFFER struct buffer text = {0};
        buffer_add(&text, line);
        json_auto_t *body =
            line.length ? planlatch_message_parse(text.data, text.length, NULL) : NULL;
        if (json_is_object(body))
            take_signed(&reviewer, &share, body);
    }
    wire_forget(&unfinished);
    seals_deinit(&seals);
    review_role.stop(&reviewer);
    share_role.stop(&share);
    return 0;
}
