#include "review.h"

#include "clients/base/daemon/record.h"
#include "clients/base/services/service_status.h"
#include "intake.h"
#include "mirror.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* The mirror of an item here, from its `imported`. NULL if that has moved on to another attempt. */
static struct mirror *mirror_of(struct reviewer *reviewer, const json_t *imported, bool adopts) {
    struct planlatch_text name = fields_peek(imported, "machine");
    struct hash key;
    if (!wire_is_name(name) || !hash_parse(fields_peek(imported, "key"), &key))
        return NULL;
    struct machine *machine = machine_named(reviewer, name.data);
    struct mirror *mirror = adopts ? mirror_for(machine, &key) : mirror_find(machine, &key);
    int attempt = (int)json_integer_value(json_object_get(imported, "attempt"));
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
    AUTO_FREE char *call = alloc_format("%lld", json_integer_value(json_object_get(reply, "id")));
    struct mirror *mirror = mirror_of(reviewer, json_object_get(reviewer->asks, call), false);
    json_object_del(reviewer->asks, call);
    struct planlatch_error error;
    json_auto_t *result = planlatch_reply_result(reply, &error);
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
                                  json_pack("{ss sb so*}", "state", "answered", "undelivered", true,
                                            "cursor", TAKE(cursor)),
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
    }
}

static void on_document(void *context, const struct wire_document *document) {
    struct reviewer *reviewer = context;
    /* This daemon's own items are in its inbox already. */
    if (!fields_is(document->body, "home", reviewer->io.home.hex))
        intake_document(machine_named(reviewer, document->machine), document);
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
        if (machine_is_forgotten(machine) && !machine->mirrors && !machine->sessions_changed)
            machine_free(machine);
    }
}

static void add_findings(void *context, json_t *findings) {
    const struct reviewer *reviewer = context;
    size_t reachable = 0, unreachable = 0;
    for (const struct machine *machine = reviewer->machines; machine; machine = machine->hh.next) {
        bool is_there = machine->has_manifest && !machine_is_unreachable(machine);
        reachable += is_there;
        unreachable += !is_there && machine->mirrors;
        if (is_there && machine->distrusts_us)
            service_status_add(findings, "give its --trust the output of 'planlatch fleet key'",
                               "%s does not trust this reviewer's key", machine->name);
        if (machine->twin_heard_at &&
            reviewer->io.now() - machine->twin_heard_at < MACHINE_UNREACHABLE_MS)
            service_status_add(findings, "give each its own --name",
                               "two machines share under the name %s", machine->name);
    }
    service_status_add(findings, NULL, "machines that share: %zu; unreachable with items: %zu",
                       reachable, unreachable);
}

const struct fleet_role review_role = {"review", on_feed, on_reply,     on_document,
                                       sweep,    sweep,   add_findings, forget_all};
