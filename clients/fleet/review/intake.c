#include "intake.h"

#include "clients/base/complain.h"
#include "mirror.h"
#include "proto/fields.h"

/* More than a daemon can have pending. */
#define MIRRORS_PER_MACHINE 20000

static struct mirror *mirror_if_room(struct machine *machine, const struct hash *key) {
    return HASH_COUNT(machine->mirrors) < MIRRORS_PER_MACHINE ? mirror_for(machine, key)
                                                              : mirror_find(machine, key);
}

static bool take_manifest(struct machine *machine, const json_t *manifest) {
    const json_t *keys = json_object_get(manifest, "keys"), *value;
    if (!json_is_array(keys))
        return false;
    json_auto_t *listed = json_object();
    size_t i;
    json_array_foreach (keys, i, value) {
        struct hash key;
        if (hash_parse(planlatch_text_of_json(value), &key) && mirror_if_room(machine, &key))
            json_object_set(listed, key.hex, json_true());
    }
    machine->has_manifest = machine->distrusts_us = machine->sessions_changed = true;
    machine->is_away = fields_is_true(manifest, "away");
    json_array_foreach (json_object_get(manifest, "trusted"), i, value)
        if (planlatch_text_is(planlatch_text_of_json(value), machine->reviewer->signer.public.hex))
            machine->distrusts_us = false;
    json_decref(machine->sessions);
    machine->sessions = json_incref(json_object_get(manifest, "sessions"));

    struct mirror *mirror, *next;
    bool can_act = true;
    HASH_ITER (hh, machine->mirrors, mirror, next) {
        if (json_object_get(listed, mirror->key.hex))
            mirror_set_at_home(mirror, AT_HOME_WAITS);
        else if (!mirror->ending)
            mirror_set_at_home(mirror, AT_HOME_GONE);
        can_act = can_act && mirror_advance(mirror);
    }
    return true;
}

static bool take_item(struct machine *machine, const json_t *body) {
    json_t *offer = json_object_get(body, "offer"), *ending = json_object_get(body, "ending");
    json_t *refusal = json_object_get(body, "refusal");
    struct hash key;
    if (json_is_object(offer))
        key = offer_key(machine->name, offer);
    else if (offer || !(ending || refusal) || !hash_parse(fields_peek(body, "key"), &key))
        return false;
    struct mirror *mirror = mirror_if_room(machine, &key);
    if (!mirror)
        return false;
    if (offer)
        mirror_set_offer(mirror, offer);
    else if (ending)
        mirror_set_ending(mirror, ending);
    else
        mirror_set_refusal(mirror, refusal);
    mirror_advance(mirror);
    return true;
}

/* A replay adds no prompt outcome twice, since the daemon knows each by its `eventId`. */
static bool take_prompt(struct machine *machine, const json_t *prompt) {
    struct fleet_io *io = &machine->reviewer->io;
    json_auto_t *record =
        io->call_new(io, "prompt.report", prompt_import(prompt, machine->name), NULL);
    return record != NULL;
}

/* False for a second daemon under the machine's name. The name passes to it once the first is
 * unreachable, as with runners that come and go. */
static bool note_sender(struct machine *machine, const struct hash *home, int64_t sent_at,
                        bool is_manifest) {
    bool is_other = strcmp(home->hex, machine->home.hex) != 0;
    if (is_other && machine->has_manifest && !machine_is_unreachable(machine)) {
        if (!machine->twin_heard_at || sent_at - machine->twin_heard_at > MACHINE_UNREACHABLE_MS)
            complain("two machines share under the name %s; one is ignored", machine->name);
        machine->twin_heard_at = sent_at;
        return false;
    }
    machine->has_manifest &= !is_other;
    machine->is_away &= !is_other;
    machine->home = *home;
    /* A replay starts with old documents, and only the manifest is sure to be the latest. */
    if (is_manifest || sent_at > machine->heard_at)
        machine->heard_at = sent_at;
    return true;
}

void intake_document(struct machine *machine, const struct wire_document *document) {
    const json_t *body = document->body, *prompt = json_object_get(body, "prompt");
    struct hash home;
    bool ok =
        fields_is(body, "machine", machine->name) && hash_parse(fields_peek(body, "home"), &home);
    bool is_manifest = strcmp(document->topic, "manifest") == 0;
    if (ok &&
        !note_sender(machine, &home, machine->reviewer->io.now() - document->age_ms, is_manifest))
        return;
    if (ok)
        ok = is_manifest ? take_manifest(machine, body)
             : prompt    ? take_prompt(machine, prompt)
                         : take_item(machine, body);
    if (!ok)
        complain("skipped %s from %s: it makes no sense here", document->topic, machine->name);
    machine_flush(machine);
}
