#include "intake.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "mirror.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "requests.h"

/* More than a daemon can have pending. */
#define MIRRORS_PER_MACHINE 40000

/* An item that outlasts a reboot, or is on a copied disk, is known to several boots. It is shown
 * once, and passes to another boot only when its own is no longer there. */
static struct mirror *claim(struct machine *machine, const struct hash *key) {
    struct mirror *mirror = mirror_find(machine, key);
    mirror = mirror ? mirror : mirror_find_in_any_boot(machine->reviewer, &machine->address, key);
    if (!mirror)
        return HASH_COUNT(machine->mirrors) < MIRRORS_PER_MACHINE ? mirror_add(machine, key) : NULL;
    const struct machine *owner = mirror->machine;
    if (owner != machine && machine->is_proven && !machine->is_away &&
        (machine_is_unreachable(owner) || (!owner->is_proven && mirror->here == HERE_ABSENT)))
        mirror_move(mirror, machine);
    return mirror->machine == machine ? mirror : NULL;
}

/* If this boot follows one that has gone silent, its daemon knows how that one's items ended. */
static void ask_of_other_boots(struct machine *machine) {
    int64_t now = machine->reviewer->io.now();
    if (now - machine->asked_of_other_boots_at < MANIFEST_INTERVAL_MS)
        return;
    for (struct machine *other = machine->reviewer->machines; other; other = other->hh.next) {
        if (!address_is_same_machine(&other->address, &machine->address) || other == machine ||
            !machine_is_unreachable(other))
            continue;
        for (const struct mirror *mirror = other->mirrors; mirror; mirror = mirror->hh.next) {
            if (mirror->here == HERE_ABSENT || !mirror->home_id)
                continue;
            json_object_set_new(machine->wants, mirror->key.hex, json_string(mirror->home_id));
            machine->asked_of_other_boots_at = now;
        }
    }
}

/* The daemon knows each prompt by its `eventId`, but only until somebody deletes it. */
static bool take_prompt(struct machine *machine, json_t *prompt) {
    if (!machine->is_proven)
        return json_array_size(machine->held_prompts) < (size_t)2 * MANIFEST_PROMPTS_MAX &&
               json_array_append(machine->held_prompts, prompt) == 0;
    struct fleet_io *io = &machine->reviewer->io;
    json_auto_t *source = machine_source(machine);
    json_auto_t *params = prompt_import(prompt, source);
    const char *event = fields_peek(params, "eventId").data;
    struct planlatch_error error;
    AUTO_FREE char *seen = io->read_state(REVIEWER_PROMPTS_FOLDER, event, &error);
    json_auto_t *record =
        seen ? NULL : io->call_new(io, "prompt.report", json_incref(params), NULL);
    if (record)
        io->write_state(REVIEWER_PROMPTS_FOLDER, event, "", &error);
    return seen || record;
}

static void take_held_prompts(struct machine *machine, const json_t *listed) {
    size_t i;
    json_t *prompt;
    json_array_foreach (machine->held_prompts, i, prompt)
        for (size_t at = 0; at < json_array_size(listed) && at < MANIFEST_PROMPTS_MAX; at++)
            if (json_equal(json_array_get(listed, at), json_object_get(prompt, "id")))
                take_prompt(machine, prompt);
    json_array_clear(machine->held_prompts);
}

static bool meets_challenge(const struct machine *machine, const json_t *manifest) {
    return json_object_get(json_object_get(manifest, "challenges"), machine->challenge.hex) != NULL;
}

static void take_manifest(struct machine *machine, const json_t *manifest) {
    machine->is_away = fields_is_true(manifest, "away");
    if (machine->is_away)
        machine->knocked_at = machine->repeat_at = 0;
    machine->is_proven |= meets_challenge(machine, manifest);
    if (!machine->is_proven)
        return;
    machine_choose_host(machine);
    json_keep(&machine->sessions, json_object_get(manifest, "sessions"));
    machine->sessions_changed = true;
    take_held_prompts(machine, json_object_get(manifest, "prompts"));

    json_auto_t *listed = json_object();
    const json_t *value;
    size_t i;
    json_array_foreach (json_object_get(manifest, "keys"), i, value) {
        struct hash key;
        if (hash_parse(planlatch_text_of_json(value), &key) && claim(machine, &key))
            json_object_set(listed, key.hex, json_true());
    }
    ask_of_other_boots(machine);

    struct mirror *mirror, *next;
    bool can_act = true;
    HASH_ITER (hh, machine->mirrors, mirror, next) {
        if (json_object_get(listed, mirror->key.hex))
            mirror_set_at_home(mirror, AT_HOME_WAITS);
        else if (!mirror->ending)
            mirror_set_at_home(mirror, AT_HOME_GONE);
        can_act = can_act && mirror_advance(mirror);
    }
}

static bool take_item(struct machine *machine, const json_t *body) {
    json_t *offer = json_object_get(body, "offer"), *ending = json_object_get(body, "ending");
    json_t *refusal = json_object_get(body, "refusal"), *diff = json_object_get(body, "diff");
    struct hash key;
    if (json_is_object(offer))
        key = offer_key(&machine->address, offer);
    else if (offer || !(ending || refusal || diff) || !hash_parse(fields_peek(body, "key"), &key))
        return false;
    struct mirror *mirror = claim(machine, &key);
    if (!mirror)
        return true;
    if (offer)
        mirror_set_offer(mirror, offer, json_object_get(body, "work"));
    else if (ending)
        mirror_set_ending(mirror, ending);
    else if (refusal)
        mirror_set_refusal(mirror, refusal);
    else
        mirror_set_diff(mirror, diff);
    mirror_advance(mirror);
    return true;
}

/* Serials rise, unless a machine has been put back to a snapshot of its memory. That one meets a
 * challenge with a serial from before the challenge was made. */
static bool is_news(const struct machine *machine, const json_t *body, int64_t serial) {
    return serial > machine->serial ||
           (!machine->is_proven && serial < machine->serial_at_challenge &&
            meets_challenge(machine, body));
}

static bool take_news(struct machine *machine, const json_t *body) {
    json_t *prompt = json_object_get(body, "prompt");
    if (!json_is_array(json_object_get(body, "keys")))
        return prompt ? take_prompt(machine, prompt) : take_item(machine, body);
    take_manifest(machine, body);
    return true;
}

void intake_document(struct machine *machine, const struct wire_document *document) {
    int64_t serial = fields_peek_integer(document->body, "serial");
    int64_t sent_at = machine->reviewer->io.now() - document->age_ms;
    if (!machine->is_away || serial != machine->serial)
        machine->knocked_at = sent_at;
    if (is_news(machine, document->body, serial)) {
        machine->serial = serial;
        machine->heard_at = sent_at;
        if (!take_news(machine, document->body))
            complain("skipped a document from %s: it makes no sense here", machine->address.name);
    }
    machine_flush(machine);
    requests_flush(machine);
}
