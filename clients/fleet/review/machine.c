#include "machine.h"

#include "clients/base/complain.h"
#include "clients/fleet/wire/documents.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/support/alloc.h"

/* The rest of the daemon's 2,000 are for this computer's own agents. */
#define FLEET_SESSIONS_MAX 1500

struct machine *machine_named(struct reviewer *reviewer, const char *name) {
    struct machine *machine;
    HASH_FIND_STR(reviewer->machines, name, machine);
    if (machine)
        return machine;
    machine = alloc_zeroed(1, sizeof *machine);
    *machine = (struct machine){.reviewer = reviewer,
                                .heard_at = reviewer->io.now(),
                                .wants = json_object(),
                                .obstacles = json_object(),
                                .reported = json_object()};
    snprintf(machine->name, sizeof machine->name, "%s", name);
    HASH_ADD_STR(reviewer->machines, name, machine);
    return machine;
}

void machine_free(struct machine *machine) {
    HASH_DELETE(hh, machine->reviewer->machines, machine);
    json_decref(machine->wants);
    json_decref(machine->obstacles);
    json_decref(machine->sessions);
    machine->reviewer->session_count -= json_object_size(machine->reported);
    json_decref(machine->reported);
    free(machine);
}

bool machine_is_unreachable(const struct machine *machine) {
    return machine->is_away ||
           machine->reviewer->io.now() - machine->heard_at > MACHINE_UNREACHABLE_MS;
}

bool machine_is_forgotten(const struct machine *machine) {
    return machine->reviewer->io.now() - machine->heard_at > MACHINE_FORGOTTEN_MS;
}

void machine_set_obstacle(struct machine *machine, const struct hash *key, const char *obstacle) {
    bool had_one = json_object_del(machine->obstacles, key->hex) == 0;
    machine->sessions_changed |= had_one || obstacle;
    if (!obstacle)
        return;
    if (!had_one)
        complain("an item of %s cannot be shown: %s", machine->name, obstacle);
    json_t *message = json_sprintf("Something waits that cannot be shown here: %s", obstacle);
    json_object_set_new(machine->obstacles, key->hex, message ? message : json_null());
}

static void add_new(json_t *wanted, json_t *session, const char *machine) {
    struct hash id = hash_of_new(
        json_pack("[s O? O? O?]", "planlatch session", json_object_get(session, "agent"),
                  json_object_get(session, "sessionId"), json_object_get(session, "instance")));
    if (json_object_size(wanted) <= MANIFEST_SESSIONS_MAX)
        json_object_set_new(wanted, id.hex, session_import(session, machine));
    json_decref(session);
}

/* An item that cannot be shown is still a wait, which can be answered on its machine. */
static json_t *wanted_sessions(const struct machine *machine) {
    json_t *wanted = json_object(), *session;
    if (machine_is_unreachable(machine))
        return wanted;
    json_t *obstacle = json_object_iter_value(json_object_iter(machine->obstacles));
    if (obstacle)
        add_new(wanted,
                json_pack("{ss ss ss sO}", "agent", "planlatch", "sessionId", "not shown", "state",
                          session_state_name(SESSION_WAITING), "message", obstacle),
                machine->name);
    size_t i;
    json_array_foreach (machine->sessions, i, session)
        add_new(wanted, json_incref(session), machine->name);
    return wanted;
}

/* False if it should be tried again. */
static bool report_new(struct machine *machine, json_t *params) {
    struct planlatch_error error;
    struct fleet_io *io = &machine->reviewer->io;
    json_auto_t *result = io->call_new(io, "session.report", params, &error);
    return result || !fleet_error_may_pass(&error);
}

static bool report(struct machine *machine, json_t *params, bool is_new) {
    /* To the daemon, a session that it first hears of with a message has just finished a turn. */
    if (is_new && session_state_of(params) == SESSION_IDLE && !fields_is_true(params, "unseen")) {
        json_t *bare = json_copy(params);
        json_object_del(bare, "message");
        if (!report_new(machine, bare))
            return false;
    }
    return report_new(machine, json_incref(params));
}

static void report_sessions(struct machine *machine) {
    json_auto_t *wanted = wanted_sessions(machine);
    const char *id;
    json_t *params;
    void *spare;
    json_object_foreach_safe (machine->reported, spare, id, params) {
        if (json_object_get(wanted, id))
            continue;
        fields_put_new(params, "state", json_string(session_state_name(SESSION_ENDED)));
        if (!report(machine, params, false))
            return;
        json_object_del(machine->reported, id);
        machine->reviewer->session_count--;
    }
    json_object_foreach (wanted, id, params) {
        const json_t *known = json_object_get(machine->reported, id);
        if (!known && machine->reviewer->session_count >= FLEET_SESSIONS_MAX)
            continue;
        if (!json_equal(known, params) && !report(machine, params, !known))
            return;
        machine->reviewer->session_count += !known;
        json_object_set(machine->reported, id, params);
    }
    machine->sessions_changed = false;
}

void machine_flush(struct machine *machine) {
    struct fleet_io *io = &machine->reviewer->io;
    AUTO_FREE char *topic = alloc_format("wants-%.16s", io->home.hex);
    if (json_object_size(machine->wants) && !io->is_publishing(io, machine->name, topic)) {
        io->publish_new(io, machine->name, topic, json_pack("{so}", "wants", machine->wants));
        machine->wants = json_object();
    }
    bool is_unreachable = machine_is_unreachable(machine);
    machine->sessions_changed |= is_unreachable != machine->was_unreachable;
    machine->was_unreachable = is_unreachable;
    if (machine->sessions_changed && (io->is_caught_up(io) || is_unreachable))
        report_sessions(machine);
}
