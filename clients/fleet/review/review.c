#include "review.h"

#include "clients/base/daemon/record.h"
#include "clients/base/services/service_status.h"
#include "intake.h"
#include "mirror.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "requests.h"

#define HOLD_MS 2000

/* The mirror of an item here, from its `imported`. NULL if that has moved on to another attempt. */
static struct mirror *mirror_of(struct reviewer *reviewer, const json_t *imported, bool adopts) {
    struct address address;
    struct hash key;
    if (!address_from_imported(imported, &address) ||
        !hash_parse(fields_peek(imported, "key"), &key))
        return NULL;
    struct mirror *mirror = mirror_find_in_any_boot(reviewer, &address, &key);
    struct machine *machine = !mirror && adopts ? machine_at(reviewer, &address) : NULL;
    mirror = machine ? mirror_add(machine, &key) : mirror;
    int attempt = (int)fields_peek_integer(imported, "attempt");
    if (mirror && adopts && mirror->here == HERE_ABSENT) {
        mirror->attempt = attempt;
        mirror->here = HERE_CHANGED;
        if (!mirror->home_id)
            mirror->home_id = alloc_string(fields_peek(imported, "requestId"));
    }
    return mirror && mirror->attempt == attempt ? mirror : NULL;
}

static void note_ended_here(struct mirror *mirror) {
    if (!mirror || mirror->here == HERE_ANSWERED || mirror->here == HERE_ABSENT)
        return;
    mirror->here = HERE_CHANGED;
    mirror_advance(mirror);
}

static void on_reply(void *context, const json_t *reply) {
    struct reviewer *reviewer = context;
    AUTO_FREE char *call = alloc_format("%lld", fields_peek_integer(reply, "id"));
    struct mirror *mirror = mirror_of(reviewer, json_object_get(reviewer->asks, call), false);
    json_object_del(reviewer->asks, call);
    struct planlatch_error error;
    json_auto_t *result = planlatch_reply_result(reply, &error);
    if (result && mirror && mirror->here == HERE_PENDING)
        json_keep(&mirror->result, result);
    if (result)
        note_ended_here(mirror);
    else if (mirror && mirror->here == HERE_PENDING)
        mirror_fail_to_ask(mirror, &error);
}

/* Takes up what an earlier run left: items that still wait, and answers still on their way. */
static bool adopt(struct reviewer *reviewer) {
    json_auto_t *cursor = NULL;
    const char *id;
    json_t *record;
    size_t i;
    do {
        json_auto_t *page =
            reviewer->io.call_new(&reviewer->io, "item.list",
                                  json_pack("{ss sb sb so*}", "state", "answered", "turns", true,
                                            "undelivered", true, "cursor", TAKE(cursor)),
                                  NULL);
        if (!page)
            return false;
        json_array_foreach (json_object_get(page, "items"), i, record)
            if (!json_object_get(record, "applied"))
                mirror_of(reviewer, json_object_get(record, "imported"), true);
        cursor = json_incref(json_object_get(page, "nextCursor"));
    } while (cursor);
    json_object_foreach (reviewer->io.feed->pending, id, record)
        mirror_of(reviewer, json_object_get(record, "imported"), true);
    return true;
}

static void forget_all(void *context) {
    struct reviewer *reviewer = context;
    while (reviewer->machines) {
        while (reviewer->machines->mirrors)
            mirror_free(reviewer->machines->mirrors);
        machine_free(reviewer->machines);
    }
    json_decref(TAKE(reviewer->asks));
    reviewer->has_adopted = false;
}

static void fetch_diff(struct reviewer *reviewer, const char *id) {
    const json_t *turn = json_object_get(reviewer->io.feed->pending, id);
    struct mirror *mirror = mirror_of(reviewer, json_object_get(turn, "imported"), false);
    if (!mirror)
        return;
    struct machine *machine = mirror->machine;
    mirror_want_diff(mirror);
    mirror_advance(mirror);
    requests_flush(machine);
}

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct reviewer *reviewer = context;
    const json_t *record = json_object_get(notification, "params");
    if (event == FEED_OFFLINE) {
        forget_all(reviewer);
    } else if (event == FEED_ONLINE) {
        reviewer->asks = json_object();
        reviewer->has_adopted = adopt(reviewer);
    } else if (reviewer->has_adopted && fields_is(notification, "method", "item.completed")) {
        note_ended_here(mirror_of(reviewer, json_object_get(record, "imported"),
                                  record_state(record) == PLANLATCH_STATE_ANSWERED));
    } else if (fields_is(notification, "method", "work.requested")) {
        fetch_diff(reviewer, record_id(record));
    } else if (fields_is(notification, "method", "session.stopRequested") ||
               fields_is(notification, "method", "session.reopenRequested")) {
        requests_add_order(reviewer, notification);
    }
}

static int by_age(const void *left, const void *right) {
    int64_t a = (*(struct mirror *const *)left)->created_at;
    int64_t b = (*(struct mirror *const *)right)->created_at;
    return (a > b) - (a < b);
}

/* Oldest first, which is the order that the inbox then has. */
static bool advance_mirrors(struct reviewer *reviewer) {
    size_t count = 0;
    for (struct machine *machine = reviewer->machines; machine; machine = machine->hh.next)
        count += HASH_COUNT(machine->mirrors);
    AUTO_FREE void **mirrors = alloc_zeroed(count, sizeof *mirrors);
    size_t done = 0, found = 0;
    for (struct machine *machine = reviewer->machines; machine; machine = machine->hh.next)
        for (struct mirror *mirror = machine->mirrors; mirror; mirror = mirror->hh.next)
            mirrors[found++] = mirror;
    qsort(mirrors, found, sizeof *mirrors, by_age);
    while (done < found && mirror_advance(mirrors[done]))
        done++;
    return done == found;
}

static void sweep(void *context) {
    struct reviewer *reviewer = context;
    reviewer->has_adopted = reviewer->has_adopted || adopt(reviewer);
    if (!advance_mirrors(reviewer))
        return;
    struct machine *machine, *next;
    HASH_ITER (hh, reviewer->machines, machine, next) {
        machine_flush(machine);
        requests_flush(machine);
        if (machine_is_forgotten(machine) && !machine->mirrors && !machine->sessions_changed)
            machine_free(machine);
    }
}

static bool awaits_proofs(const struct reviewer *reviewer) {
    const struct machine *machine = reviewer->machines;
    while (machine && !machine_awaits_proof(machine))
        machine = machine->hh.next;
    return machine != NULL;
}

/* It waits a moment for all proofs, so that the items of all machines come oldest first. */
static void on_caught_up(void *context) {
    struct reviewer *reviewer = context;
    reviewer->holds_until = awaits_proofs(reviewer) ? reviewer->io.now() + HOLD_MS : 0;
    sweep(reviewer);
}

static void on_document(void *context, const struct wire_document *document) {
    struct reviewer *reviewer = context;
    if (!document->body)
        return;
    struct address address = address_of(document->machine, &document->signer, document->boot);
    struct machine *machine = machine_at(reviewer, &address);
    if (machine)
        intake_document(machine, document);
    if (reviewer->io.now() < reviewer->holds_until && !awaits_proofs(reviewer))
        on_caught_up(reviewer);
}

static void add_key_finding(const struct machine *machine, json_t *findings) {
    const struct address *address = &machine->address;
    AUTO_FREE char *fix = alloc_format(
        "if doctor on that machine shows this key, run 'planlatch fleet accept --name %s %s'",
        address->name, address->key.hex);
    if (machine->key_problem)
        service_status_add(findings, fix, "the key of %s cannot be checked: %s", address->name,
                           machine->key_problem);
    else
        service_status_add(findings, fix, "a machine with a new key shares as %s", address->name);
}

static void add_findings(void *context, json_t *findings) {
    const struct reviewer *reviewer = context;
    size_t reachable = 0, unreachable = 0;
    for (const struct machine *machine = reviewer->machines; machine; machine = machine->hh.next) {
        reachable += machine->is_proven;
        unreachable += !machine->is_proven && machine->mirrors;
        if (machine->is_proven && !machine->has_known_key && !machine->is_clone)
            add_key_finding(machine, findings);
    }
    service_status_add(findings, NULL, "machines that share: %zu; unreachable with items: %zu",
                       reachable, unreachable);
}

const struct fleet_role review_role = {"review",     on_feed, on_reply,     on_document,
                                       on_caught_up, sweep,   add_findings, forget_all};
