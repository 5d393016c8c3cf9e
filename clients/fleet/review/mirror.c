#include "mirror.h"

#include "clients/base/daemon/record.h"
#include "follow.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* One machine must leave room in the inbox for the others. Its turns have these again. */
#define OFFERS_PER_MACHINE 1000
#define OFFER_BYTES_PER_MACHINE ((size_t)64 << 20)
#define RECORD_WEIGHT 16 /* the daemon has far less room for the rest than for a plan's text */

#define PAUSE_FIRST_MS 2000
#define PAUSE_LONGEST_MS 300000

struct fleet_io *mirror_io(const struct mirror *mirror) {
    return &mirror->machine->reviewer->io;
}

const char *mirror_host(const struct mirror *mirror) {
    return mirror->machine->host ? mirror->machine->host : mirror->machine->address.name;
}

bool mirror_is_caught_up(const struct mirror *mirror) {
    return mirror_io(mirror)->is_caught_up(mirror_io(mirror));
}

struct mirror *mirror_find(const struct machine *machine, const struct hash *key) {
    struct mirror *mirror;
    HASH_FIND_STR(machine->mirrors, key->hex, mirror);
    return mirror;
}

struct mirror *mirror_find_in_any_boot(const struct reviewer *reviewer,
                                       const struct address *address, const struct hash *key) {
    struct mirror *mirror = NULL;
    for (const struct machine *boot = reviewer->machines; boot && !mirror; boot = boot->hh.next)
        if (address_is_same_machine(&boot->address, address))
            mirror = mirror_find(boot, key);
    return mirror;
}

struct mirror *mirror_add(struct machine *machine, const struct hash *key) {
    struct mirror *mirror = alloc_zeroed(1, sizeof *mirror);
    *mirror = (struct mirror){.key = *key, .machine = machine};
    HASH_ADD_STR(machine->mirrors, key.hex, mirror);
    return mirror;
}

static void drop_offer(struct mirror *mirror) {
    struct offered *offered = &mirror->machine->offered[record_is_turn(mirror->offer)];
    offered->count -= mirror->offer != NULL;
    offered->bytes -= mirror->offer_bytes;
    mirror->offer_bytes = 0;
    json_decref(TAKE(mirror->offer));
    json_decref(TAKE(mirror->work));
    json_decref(TAKE(mirror->diff));
    machine_set_obstacle(mirror->machine, &mirror->key, NULL);
}

void mirror_free(struct mirror *mirror) {
    HASH_DELETE(hh, mirror->machine->mirrors, mirror);
    drop_offer(mirror);
    json_decref(mirror->ending);
    json_decref(mirror->refusal);
    json_decref(mirror->result);
    json_decref(mirror->statement);
    free(mirror->home_id);
    free(mirror);
}

void mirror_make_due(struct mirror *mirror) {
    mirror->due_at = mirror->pause_ms = 0;
}

void mirror_put_off(struct mirror *mirror) {
    mirror->pause_ms = mirror->pause_ms ? 2 * mirror->pause_ms : PAUSE_FIRST_MS;
    if (mirror->pause_ms > PAUSE_LONGEST_MS)
        mirror->pause_ms = PAUSE_LONGEST_MS;
    mirror->due_at = mirror_io(mirror)->now() + mirror->pause_ms;
}

struct wire_topic mirror_answer_topic(const struct mirror *mirror) {
    return wire_topic_for(mirror->machine->address.boot, mirror->receipt.text);
}

void mirror_move(struct mirror *mirror, struct machine *machine) {
    if (mirror->statement)
        mirror_io(mirror)->publish_new(mirror_io(mirror), &mirror->machine->address,
                                       mirror_answer_topic(mirror).name, NULL);
    drop_offer(mirror);
    HASH_DELETE(hh, mirror->machine->mirrors, mirror);
    HASH_ADD_STR(machine->mirrors, key.hex, mirror);
    mirror->machine = machine;
    mirror_make_due(mirror);
}

bool mirror_is_due(const struct mirror *mirror) {
    return mirror_is_caught_up(mirror) && mirror_io(mirror)->now() >= mirror->due_at;
}

void mirror_set_at_home(struct mirror *mirror, enum at_home at_home) {
    if (at_home == mirror->at_home)
        return;
    mirror->at_home = at_home;
    mirror->at_home_since = mirror_io(mirror)->now();
    if (at_home == AT_HOME_WAITS)
        json_decref(TAKE(mirror->ending));
    else
        drop_offer(mirror);
    if (mirror->here != HERE_ANSWERED || at_home == AT_HOME_GONE)
        mirror_make_due(mirror);
}

void mirror_set_offer(struct mirror *mirror, json_t *offer, json_t *work) {
    mirror_set_at_home(mirror, AT_HOME_WAITS);
    if (mirror->offer && (!work || json_equal(work, mirror->work)))
        return;
    drop_offer(mirror);
    json_auto_t *rest = record_without_texts(offer);
    size_t bytes = fields_peek(offer, "planContent").length +
                   RECORD_WEIGHT * json_dumpb(rest, NULL, 0, JSON_COMPACT) +
                   json_dumpb(work, NULL, 0, JSON_COMPACT);
    struct offered *offered = &mirror->machine->offered[record_is_turn(offer)];
    if (offered->count >= OFFERS_PER_MACHINE || offered->bytes + bytes > OFFER_BYTES_PER_MACHINE) {
        machine_set_obstacle(mirror->machine, &mirror->key, "too much waits on that machine");
        return;
    }
    offered->count++;
    offered->bytes += mirror->offer_bytes = bytes;
    mirror->offer = json_incref(offer);
    mirror->work = json_incref(work);
    mirror->is_attached = false;
    mirror->created_at = record_created_at(offer);
    free(mirror->home_id);
    mirror->home_id = alloc_format("%s", record_id(offer));
    if (mirror->here != HERE_ANSWERED)
        mirror_make_due(mirror);
}

void mirror_want_diff(struct mirror *mirror) {
    if (!mirror->wants_diff)
        mirror_make_due(mirror);
    mirror->wants_diff = true;
}

void mirror_set_diff(struct mirror *mirror, json_t *diff) {
    if (mirror->wants_diff)
        json_keep(&mirror->diff, diff);
}

void mirror_set_ending(struct mirror *mirror, json_t *ending) {
    json_keep(&mirror->ending, ending);
    mirror_set_at_home(mirror, record_state(ending) == PLANLATCH_STATE_SUPERSEDED
                                   ? AT_HOME_SUPERSEDED
                                   : AT_HOME_ENDED);
    /* The agent may have failed to use an answer from here that is shown as applied. */
    const char *receipt = fields_peek(json_object_get(ending, "answeredBy"), "receipt").data;
    if (receipt && mirror->here == HERE_ABSENT &&
        json_is_false(json_object_get(ending, "applied"))) {
        mirror->attempt = (int)(strtoul(receipt, NULL, 10) & INT16_MAX);
        mirror->here = HERE_CHANGED;
    }
}

void mirror_set_refusal(struct mirror *mirror, json_t *refusal) {
    if (!mirror->statement || !fields_is(refusal, "receipt", mirror->receipt.text))
        return;
    json_keep(&mirror->refusal, refusal);
}

json_t *mirror_call_new(struct mirror *mirror, const char *method, json_t *params,
                        struct planlatch_error *error) {
    AUTO_FREE char *id = offer_local_id(&mirror->key, mirror->attempt);
    fields_put_new(params, "requestId", json_string(id));
    return mirror_io(mirror)->call_new(mirror_io(mirror), method, params, error);
}

void mirror_leave_attempt(struct mirror *mirror) {
    mirror->attempt++;
    mirror->here = HERE_ABSENT;
    mirror->is_marked = false;
}
