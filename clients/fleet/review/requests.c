#include "requests.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define REPEAT_MS 2000
#define ORDER_REPEATED_MS 20000
#define SERVED_MS 5000

void requests_add_order(struct reviewer *reviewer, const json_t *notification) {
    const json_t *params = json_object_get(notification, "params");
    const char *ref = record_session_ref(params);
    /* The feed has the session as it was when the person asked. */
    const json_t *session = ref ? json_object_get(reviewer->io.feed->sessions, ref) : NULL;
    const json_t *imported = json_object_get(session, "imported");
    struct address address;
    struct machine *machine =
        address_from_imported(imported, &address) ? machine_at(reviewer, &address) : NULL;
    if (!machine)
        return;
    json_object_set_new(
        machine->orders, hash_random().hex,
        json_pack("{sb sO* sO* sO* sI sI}", "stop",
                  fields_is(notification, "method", "session.stopRequested"), "ref",
                  json_object_get(imported, "ref"), "since", json_object_get(imported, "since"),
                  "turnId", json_object_get(session, "turnId"), "seen", (json_int_t)machine->serial,
                  "until", (json_int_t)reviewer->io.now() + ORDER_REPEATED_MS));
    machine->repeat_at = 0;
    requests_flush(machine);
}

static void drop_old_orders(struct machine *machine, int64_t now) {
    const char *id;
    json_t *order;
    void *spare;
    json_object_foreach_safe (machine->orders, spare, id, order)
        if (fields_peek_integer(order, "until") < now)
            json_object_del(machine->orders, id);
}

void requests_flush(struct machine *machine) {
    struct fleet_io *io = &machine->reviewer->io;
    int64_t now = io->now();
    drop_old_orders(machine, now);
    bool challenges = machine_awaits_proof(machine);
    bool is_due = json_object_size(machine->wants) || json_object_size(machine->diffs) ||
                  ((challenges || json_object_size(machine->orders)) && now >= machine->repeat_at);
    bool has_served = machine->requested_at && now - machine->requested_at >= SERVED_MS;
    if (!(is_due || has_served) || !io->is_caught_up(io))
        return;
    struct wire_topic topic = wire_topic_for(machine->address.boot, io->boot.hex);
    if (io->is_publishing(io, &machine->address, topic.name))
        return;
    machine->requested_at = is_due ? now : 0;
    if (!is_due) {
        io->publish_new(io, &machine->address, topic.name, NULL);
        return;
    }
    io->publish_new(io, &machine->address, topic.name,
                    json_pack("{ss* so so sO}", "challenge",
                              challenges ? machine->challenge.hex : NULL, "wants", machine->wants,
                              "diffs", machine->diffs, "orders", machine->orders));
    machine->wants = json_object();
    machine->diffs = json_object();
    machine->repeat_at = now + REPEAT_MS;
}
