/* Takes in a machine's documents. Their order on the server decides: a manifest lists all that
 * waited as it was sent, and a later document corrects it. */
#include "reviewer.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* More than a daemon can have pending. */
#define MIRRORS_PER_MACHINE 20000

struct machine *machine_named(struct reviewer *reviewer, const char *name) {
    struct machine *machine;
    HASH_FIND_STR(reviewer->machines, name, machine);
    if (machine)
        return machine;
    machine = alloc_zeroed(1, sizeof *machine);
    *machine = (struct machine){.reviewer = reviewer,
                                .heard_at = fleet_now(),
                                .wants = json_object(),
                                .reported = json_object()};
    snprintf(machine->name, sizeof machine->name, "%s", name);
    HASH_ADD_STR(reviewer->machines, name, machine);
    return machine;
}

void machine_free(struct machine *machine) {
    while (machine->mirrors)
        mirror_free(machine->mirrors);
    HASH_DELETE(hh, machine->reviewer->machines, machine);
    json_decref(machine->wants);
    json_decref(machine->sessions);
    machine->reviewer->session_count -= json_object_size(machine->reported);
    json_decref(machine->reported);
    free(machine);
}

bool machine_is_unreachable(const struct machine *machine) {
    return machine->is_away || fleet_now() - machine->heard_at > MACHINE_UNREACHABLE_MS;
}

bool machine_is_forgotten(const struct machine *machine) {
    return fleet_now() - machine->heard_at > MACHINE_FORGOTTEN_MS;
}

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

static void take_ending(struct mirror *mirror, json_t *ending) {
    json_decref(mirror->ending);
    mirror->ending = json_incref(ending);
    mirror_set_at_home(mirror, record_state(ending) == PLANLATCH_STATE_SUPERSEDED
                                   ? AT_HOME_SUPERSEDED
                                   : AT_HOME_ENDED);
    /* It may be about an answer from here that was taken for applied. */
    const char *receipt = fields_peek(json_object_get(ending, "answeredBy"), "receipt").data;
    if (receipt && mirror->here == HERE_ABSENT &&
        json_is_false(json_object_get(ending, "applied"))) {
        mirror->attempt = (int)(strtoul(receipt, NULL, 10) & INT16_MAX);
        mirror->here = HERE_CHANGED;
    }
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
    if (offer) {
        mirror_set_offer(mirror, offer);
    } else if (ending) {
        take_ending(mirror, ending);
    } else if (mirror->answer && fields_is(refusal, "receipt", mirror->receipt.text)) {
        json_decref(mirror->refusal);
        mirror->refusal = json_incref(refusal);
    }
    mirror_advance(mirror);
    return true;
}

/* The daemon knows one that it has had before. */
static bool take_prompt(struct machine *machine, const json_t *prompt) {
    json_auto_t *record = feed_call_new(&machine->reviewer->client.feed, "prompt.report",
                                        prompt_import(prompt, machine->name), NULL);
    return record != NULL;
}

/* A name passes to another daemon once the first is unreachable, as with runners that come and go.
 */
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

void machine_take(struct machine *machine, const struct wire_document *document, int64_t age_ms) {
    const json_t *body = document->body, *prompt = json_object_get(body, "prompt");
    struct hash home;
    bool ok =
        fields_is(body, "machine", machine->name) && hash_parse(fields_peek(body, "home"), &home);
    bool is_manifest = strcmp(document->topic, "manifest") == 0;
    if (ok && !note_sender(machine, &home, fleet_now() - age_ms, is_manifest))
        return;
    if (ok)
        ok = is_manifest ? take_manifest(machine, body)
             : prompt    ? take_prompt(machine, prompt)
                         : take_item(machine, body);
    if (!ok)
        complain("skipped %s from %s: it makes no sense here", document->topic, machine->name);
    machine_flush(machine);
}

void machine_flush(struct machine *machine) {
    struct fleet_client *client = &machine->reviewer->client;
    if (json_object_size(machine->wants)) {
        AUTO_FREE char *topic = alloc_format("wants-%.16s", client->home.hex);
        if (!server_link_is_sending(&client->link, machine->name, topic)) {
            server_link_send_new(&client->link, machine->name, topic,
                                 json_pack("{so}", "wants", machine->wants));
            machine->wants = json_object();
        }
    }
    bool is_unreachable = machine_is_unreachable(machine);
    machine->sessions_changed |= is_unreachable != machine->was_unreachable;
    machine->was_unreachable = is_unreachable;
    if (machine->sessions_changed && (client->link.is_caught_up || is_unreachable))
        machine_report_sessions(machine);
}
