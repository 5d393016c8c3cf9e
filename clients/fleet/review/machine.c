#include "machine.h"

#include "clients/base/complain.h"
#include "known_keys.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/support/alloc.h"

/* The rest of the daemon's 2,000 are for this computer's own agents. */
#define FLEET_SESSIONS_MAX 1500
#define MACHINES_MAX 10000
#define BOOT_SHOWN 4

struct machine *machine_at(struct reviewer *reviewer, const struct address *address) {
    struct machine *machine;
    HASH_FIND(hh, reviewer->machines, address, sizeof *address, machine);
    if (machine || HASH_COUNT(reviewer->machines) == MACHINES_MAX)
        return machine;
    machine = alloc_zeroed(1, sizeof *machine);
    *machine = (struct machine){.address = *address,
                                .reviewer = reviewer,
                                .heard_at = reviewer->io.now(),
                                .challenge = hash_random(),
                                .held_prompts = json_array(),
                                .wants = json_object(),
                                .diffs = json_object(),
                                .orders = json_object(),
                                .obstacles = json_object(),
                                .reported = json_object()};
    HASH_ADD(hh, reviewer->machines, address, sizeof *address, machine);
    return machine;
}

void machine_free(struct machine *machine) {
    HASH_DELETE(hh, machine->reviewer->machines, machine);
    free(machine->key_problem);
    free(machine->host);
    json_decref(machine->held_prompts);
    json_decref(machine->wants);
    json_decref(machine->diffs);
    json_decref(machine->orders);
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

bool machine_awaits_proof(const struct machine *machine) {
    return !machine->is_proven && machine->knocked_at &&
           machine->reviewer->io.now() - machine->knocked_at <= MACHINE_UNREACHABLE_MS;
}

static bool is_name_taken(const struct machine *machine) {
    for (const struct machine *other = machine->reviewer->machines; other; other = other->hh.next)
        if (other != machine && other->host && !other->is_clone &&
            address_is_same_machine(&other->address, &machine->address))
            return true;
    return false;
}

/* Clones get hosts of their own, or one's items would supersede the other's. */
void machine_choose_host(struct machine *machine) {
    const struct address *address = &machine->address;
    struct planlatch_error error;
    bool has_known_key = known_keys_check(&machine->reviewer->io, address, &error);
    if (!has_known_key && (machine->has_known_key || !machine->host))
        complain("%s shows as another machine: %s", address->name,
                 error.code ? error.message : "its key is new");
    machine->has_known_key = has_known_key;
    free(machine->key_problem);
    machine->key_problem = error.code ? alloc_format("%s", error.message) : NULL;

    if (!machine->host || (machine->is_clone && !machine->mirrors))
        machine->is_clone = is_name_taken(machine);
    struct buffer host = {0};
    /* The mark comes first, since a narrow list cuts the end off. */
    if (!has_known_key)
        buffer_add_format(&host, "new key %.*s as ", KEY_SHOWN, address->key.hex);
    buffer_add_string(&host, address->name);
    if (machine->is_clone)
        buffer_add_format(&host, "~%.*s", BOOT_SHOWN, address->boot);
    free(machine->host);
    machine->host = buffer_take(&host);
}

json_t *machine_source(const struct machine *machine) {
    return address_to_imported(&machine->address, machine->host);
}

void machine_set_obstacle(struct machine *machine, const struct hash *key, const char *obstacle) {
    bool had_one = json_object_del(machine->obstacles, key->hex) == 0;
    machine->sessions_changed |= had_one || obstacle;
    if (!obstacle)
        return;
    if (!had_one)
        complain("an item of %s cannot be shown: %s", machine->address.name, obstacle);
    json_t *message = json_sprintf("Something waits that cannot be shown here: %s", obstacle);
    json_object_set_new(machine->obstacles, key->hex, message ? message : json_null());
}

static void add_new(json_t *wanted, json_t *session, json_t *source) {
    struct hash id = hash_of_new(
        json_pack("[s O O? O? O?]", "planlatch session", json_object_get(source, "machine"),
                  json_object_get(session, "agent"), json_object_get(session, "sessionId"),
                  json_object_get(session, "instance")));
    if (json_object_size(wanted) <= MANIFEST_SESSIONS_MAX)
        json_object_set_new(wanted, id.hex, session_import(session, source));
    json_decref(session);
}

/* An item that cannot be shown is still a wait, which can be answered on its machine. */
static json_t *wanted_sessions(const struct machine *machine) {
    json_t *wanted = json_object(), *session;
    if (!machine->is_proven)
        return wanted;
    json_auto_t *source = machine_source(machine);
    json_t *obstacle = json_object_iter_value(json_object_iter(machine->obstacles));
    if (obstacle)
        add_new(wanted,
                json_pack("{ss ss ss sO}", "agent", "planlatch", "sessionId", "not shown", "state",
                          session_state_name(SESSION_WAITING), "message", obstacle),
                source);
    size_t i;
    json_array_foreach (machine->sessions, i, session)
        add_new(wanted, json_incref(session), source);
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
    if (machine->is_proven && machine_is_unreachable(machine)) {
        machine->is_proven = false;
        machine->challenge = hash_random();
        machine->serial_at_challenge = machine->serial;
        machine->sessions_changed = true;
        free(TAKE(machine->host));
    }
    if (machine->sessions_changed && (io->is_caught_up(io) || !machine->is_proven))
        report_sessions(machine);
}
