#include "strangers.h"

#include "clients/base/complain.h"
#include "clients/base/services/service_status.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/support/alloc.h"
#include "wire/documents.h"

#define STRANGERS_MAX 200

void strangers_deinit(struct strangers *strangers) {
    json_decref(TAKE(strangers->by_id));
}

static void note(struct strangers *strangers, const char *id, const struct wire_message *message,
                 const char *state, const char *fix) {
    if (!strangers->by_id)
        strangers->by_id = json_object();
    bool is_new = !json_object_get(strangers->by_id, id);
    if (message->age_ms >= MACHINE_UNREACHABLE_MS ||
        (is_new && json_object_size(strangers->by_id) == STRANGERS_MAX))
        return;
    if (is_new)
        json_object_set_new(strangers->by_id, id, json_pack("{ss ss}", "state", state, "fix", fix));
    fields_put_new(json_object_get(strangers->by_id, id), "until",
                   json_integer(strangers->io->now() - message->age_ms + MACHINE_UNREACHABLE_MS));
}

void strangers_note_version(struct strangers *strangers, const struct wire_message *message,
                            bool is_reviewer) {
    bool is_older = message->version < WIRE_VERSION;
    AUTO_FREE char *state = alloc_format("%s%s runs %s planlatch, and cannot work with this one",
                                         is_reviewer ? "a reviewer of " : "", message->machine,
                                         is_older ? "an older" : "a newer");
    AUTO_FREE char *id = alloc_format("%s %s", message->machine, is_older ? "older" : "newer");
    note(strangers, id, message, state,
         is_older ? "upgrade planlatch there" : "upgrade planlatch here");
}

void strangers_note_trust(struct strangers *strangers, const struct wire_message *message,
                          bool trusts_us) {
    AUTO_FREE char *id = alloc_format("%s %s", message->machine, message->boot);
    if (trusts_us) {
        json_object_del(strangers->by_id, id);
        return;
    }
    AUTO_FREE char *state = alloc_format("%s does not trust this reviewer's key", message->machine);
    note(strangers, id, message, state, "give its --trust the output of 'planlatch fleet key'");
}

void strangers_add_findings(struct strangers *strangers, json_t *findings) {
    const char *id;
    json_t *stranger;
    void *spare;
    json_object_foreach_safe (strangers->by_id, spare, id, stranger) {
        const char *state = fields_peek(stranger, "state").data;
        if (fields_peek_integer(stranger, "until") <= strangers->io->now()) {
            json_object_del(strangers->by_id, id);
            continue;
        }
        service_status_add(findings, fields_peek(stranger, "fix").data, "%s", state);
        if (!fields_is_true(stranger, "logged"))
            complain("%s", state);
        fields_put_new(stranger, "logged", json_true());
    }
}

/* It lists an item that there is not. The reviewer asks for that, and so is heard here. */
char *strangers_signpost(const char *machine, const struct hash *boot) {
    json_auto_t *manifest =
        json_pack("{ss ss s[s] s[{ss ss ss ss}]}", "machine", machine, "home", boot->hex, "keys",
                  hash_random().hex, "sessions", "agent", "planlatch", "sessionId", "upgrade",
                  "state", session_state_name(SESSION_WAITING), "message",
                  "This machine runs a newer planlatch. Upgrade yours to see what waits there.");
    return alloc_json(manifest);
}
