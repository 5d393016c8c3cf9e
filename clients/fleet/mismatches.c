#include "mismatches.h"

#include "clients/base/complain.h"
#include "clients/base/services/service_status.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/support/alloc.h"
#include "wire/documents.h"

#define MISMATCHES_MAX 200

void mismatches_deinit(struct mismatches *mismatches) {
    json_decref(TAKE(mismatches->by_id));
}

static void note(struct mismatches *mismatches, const char *id, const struct wire_message *message,
                 const char *state, const char *fix) {
    if (!mismatches->by_id)
        mismatches->by_id = json_object();
    bool is_new = !json_object_get(mismatches->by_id, id);
    if (message->age_ms >= MACHINE_UNREACHABLE_MS ||
        (is_new && json_object_size(mismatches->by_id) == MISMATCHES_MAX))
        return;
    if (is_new)
        json_object_set_new(mismatches->by_id, id,
                            json_pack("{ss ss}", "state", state, "fix", fix));
    fields_put_new(json_object_get(mismatches->by_id, id), "until",
                   json_integer(mismatches->io->now() - message->age_ms + MACHINE_UNREACHABLE_MS));
}

void mismatches_note_version(struct mismatches *mismatches, const struct wire_message *message,
                             bool is_reviewer) {
    bool is_older = message->version < WIRE_VERSION;
    AUTO_FREE char *state = alloc_format("%s%s runs %s planlatch, and cannot work with this one",
                                         is_reviewer ? "a reviewer of " : "", message->machine,
                                         is_older ? "an older" : "a newer");
    AUTO_FREE char *id = alloc_format("%s %s", message->machine, is_older ? "older" : "newer");
    note(mismatches, id, message, state,
         is_older ? "upgrade planlatch there" : "upgrade planlatch here");
}

void mismatches_note_trust(struct mismatches *mismatches, const struct wire_message *message,
                           bool trusts_us) {
    AUTO_FREE char *id = alloc_format("%s %s", message->machine, message->boot);
    if (trusts_us) {
        json_object_del(mismatches->by_id, id);
        return;
    }
    AUTO_FREE char *state = alloc_format("%s does not trust this reviewer's key", message->machine);
    note(mismatches, id, message, state, "give its --trust the output of 'planlatch fleet key'");
}

void mismatches_add_findings(struct mismatches *mismatches, json_t *findings) {
    const char *id;
    json_t *mismatch;
    void *spare;
    json_object_foreach_safe (mismatches->by_id, spare, id, mismatch) {
        const char *state = fields_peek(mismatch, "state").data;
        if (fields_peek_integer(mismatch, "until") <= mismatches->io->now()) {
            json_object_del(mismatches->by_id, id);
            continue;
        }
        service_status_add(findings, fields_peek(mismatch, "fix").data, "%s", state);
        if (!fields_is_true(mismatch, "logged"))
            complain("%s", state);
        fields_put_new(mismatch, "logged", json_true());
    }
}

/* It lists an item that there is not. The reviewer asks for that, and so is heard here. */
char *mismatches_upgrade_notice(const char *machine, const struct hash *boot) {
    json_auto_t *manifest =
        json_pack("{ss ss s[s] s[{ss ss ss ss}]}", "machine", machine, "home", boot->hex, "keys",
                  hash_random().hex, "sessions", "agent", "planlatch", "sessionId", "upgrade",
                  "state", session_state_name(SESSION_WAITING), "message",
                  "This machine runs a newer planlatch. Upgrade yours to see what waits there.");
    return alloc_json(manifest);
}
