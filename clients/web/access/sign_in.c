#include "sign_in.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#define GUESSES_MAX 10
#define GUESSING_PERIOD_MS 60000

static char *dump_new(json_t *json) {
    json_auto_t *owned = json;
    return alloc_check(json_dumps(owned, JSON_COMPACT));
}

char *entrance_hello(const struct entrance *entrance, enum way way) {
    return dump_new(json_pack("{ss ss}", "way", way == WAY_LOCAL ? "local" : "proxy", "challenge",
                              entrance->key.challenge));
}

char *entrance_key(const struct entrance *entrance) {
    return dump_new(json_pack("{so}", "key", browser_key_encode(&entrance->key)));
}

char *entrance_sign_in(const struct entrance *entrance, struct planlatch_text body) {
    json_auto_t *params = json_loadb(body.data, body.length, 0, NULL);
    if (!browser_key_accepts(&entrance->key, fields_peek(params, "proof").data))
        return NULL;
    return dump_new(json_pack("{ss}", "token", entrance->access.token));
}

/* One count for all, since a header that names the sender can be forged. */
bool entrance_allow_guess(struct entrance *entrance) {
    if (deadline_left(entrance->guesses_end_at) == 0) {
        entrance->guesses_end_at = deadline_in(GUESSING_PERIOD_MS);
        entrance->guesses = 0;
    }
    if (entrance->guesses >= GUESSES_MAX)
        return false;
    entrance->guesses++;
    return true;
}

void entrance_forgive_guess(struct entrance *entrance) {
    entrance->guesses -= entrance->guesses > 0;
}
