/* Tells the daemon of a machine's sessions, as far as they have changed. */
#include "reviewer.h"

#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/support/alloc.h"

/* The rest of the daemon's 2,000 are for this computer's own agents. */
#define FLEET_SESSIONS_MAX 1500

static void add_new(json_t *wanted, json_t *session, const char *machine) {
    struct hash id =
        hash_of_new(json_pack("[s O? O?]", "planlatch session", json_object_get(session, "agent"),
                              json_object_get(session, "sessionId")));
    if (json_object_size(wanted) <= MANIFEST_SESSIONS_MAX)
        json_object_set_new(wanted, id.hex, session_import(session, machine));
    json_decref(session);
}

/* An item that cannot be shown is still a wait, which can be answered on its machine. */
static json_t *wanted_sessions(const struct machine *machine) {
    json_t *wanted = json_object(), *session;
    if (machine_is_unreachable(machine))
        return wanted;
    const struct mirror *hidden = machine->mirrors;
    while (hidden && !hidden->obstacle)
        hidden = hidden->hh.next;
    if (hidden)
        add_new(wanted,
                json_pack("{ss ss ss so*}", "agent", "planlatch", "sessionId", "not shown", "state",
                          session_state_name(SESSION_WAITING), "message",
                          json_sprintf("Something waits that cannot be shown here: %s",
                                       hidden->obstacle)),
                machine->name);
    size_t i;
    json_array_foreach (machine->sessions, i, session)
        add_new(wanted, json_incref(session), machine->name);
    return wanted;
}

/* False if it should be tried again. */
static bool report_new(struct machine *machine, json_t *params) {
    struct planlatch_error error;
    json_auto_t *result =
        feed_call_new(&machine->reviewer->client.feed, "session.report", params, &error);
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

void machine_report_sessions(struct machine *machine) {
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
