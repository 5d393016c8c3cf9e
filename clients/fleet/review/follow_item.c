/* Asks, marks and withdraws the item here, as the one at home comes and goes. */
#include "follow.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

void mirror_fail_to_ask(struct mirror *mirror, const struct planlatch_error *error) {
    mirror->here = HERE_ABSENT;
    if (error->code == PLANLATCH_ERROR_CONFLICT)
        mirror_leave_attempt(mirror); /* something else has that id */
    else
        machine_set_obstacle(mirror->machine, &mirror->key, error->message);
}

static enum progress ask(struct mirror *mirror) {
    struct machine *machine = mirror->machine;
    json_auto_t *source = machine_source(machine);
    AUTO_FREE char *warning = alloc_format(
        "This is not the %s that you know: it has another key. 'planlatch doctor' says more.",
        machine->address.name);
    json_auto_t *params = offer_import(mirror->offer, source, &mirror->key, mirror->attempt,
                                       machine->has_known_key ? NULL : warning);
    fields_put_new(params, "workFollows", mirror->work ? json_true() : NULL);
    struct planlatch_error error;
    int64_t call =
        mirror_io(mirror)->send_new(mirror_io(mirror), "item.ask", json_incref(params), &error);
    mirror_put_off(mirror);
    if (!call) {
        mirror_fail_to_ask(mirror, &error);
        return RESTING;
    }
    AUTO_FREE char *call_id = alloc_format("%lld", (long long)call);
    json_object_set(machine->reviewer->asks, call_id, json_object_get(params, "imported"));
    mirror->here = HERE_PENDING;
    mirror->is_attached = false;
    machine_set_obstacle(machine, &mirror->key, NULL);
    return MOVED;
}

/* Asks the machine for the offer, or the ending, that the server no longer has. */
static enum progress want(struct mirror *mirror) {
    json_object_set_new(mirror->machine->wants, mirror->key.hex,
                        mirror->home_id ? json_string(mirror->home_id) : json_null());
    mirror_put_off(mirror);
    return RESTING;
}

static enum progress show(struct mirror *mirror) {
    const struct machine *machine = mirror->machine;
    if (!mirror_is_due(mirror) || !machine->is_proven || machine_is_unreachable(machine) ||
        mirror_io(mirror)->now() < machine->reviewer->holds_until)
        return RESTING;
    return mirror->offer ? ask(mirror) : want(mirror);
}

/* An answer that was handed over can still turn out not to have been applied. */
static bool awaits_fate(const struct mirror *mirror, const json_t *record) {
    const json_t *applied = json_object_get(record, "applied");
    if (record_state(record) != PLANLATCH_STATE_ANSWERED)
        return fields_is_true(record, "handedBack");
    return !applied ||
           (json_is_true(applied) && json_is_false(json_object_get(mirror->ending, "applied")));
}

/* The daemon keeps no record of a turn that ended with no reply, so its result must stand in. */
static json_t *record_from_result(const struct mirror *mirror) {
    json_t *record = json_copy(mirror->result);
    json_object_update_new(record, json_pack("{so s{ss si ss*}}", "completedAt",
                                             planlatch_time_encode(planlatch_time_now()),
                                             "imported", "key", mirror->key.hex, "attempt",
                                             mirror->attempt, "requestId", mirror->home_id));
    return record;
}

static enum progress read_record(struct mirror *mirror) {
    struct reviewer *reviewer = mirror->machine->reviewer;
    struct planlatch_error error;
    json_auto_t *record = mirror_call_new(mirror, "item.get", json_object(), &error);
    if (!record && fleet_error_may_pass(&error))
        return DAEMON_FAILED;
    record = record ? record : record_from_result(mirror);
    json_decref(TAKE(mirror->result));
    bool is_ours = fields_is(json_object_get(record, "imported"), "key", mirror->key.hex);
    enum planlatch_state state = record_state(record);
    if (!record || (is_ours && state == PLANLATCH_STATE_ABANDONED)) {
        mirror->here = HERE_ABSENT;
        mirror->is_marked = false;
    } else if (is_ours && state == PLANLATCH_STATE_PENDING) {
        mirror->here = HERE_ORPHANED;
        mirror->is_marked = record_is_unreachable(record);
    } else if (is_ours && awaits_fate(mirror, record)) {
        json_decref(mirror->statement);
        mirror->statement = statement_of(record, reviewer->name);
        mirror->receipt = receipt_of(mirror->statement, &reviewer->key);
        mirror->here = HERE_ANSWERED;
        mirror_make_due(mirror);
    } else {
        mirror_leave_attempt(mirror);
        /* Two plans of one session could otherwise supersede each other without pause. */
        if (state != PLANLATCH_STATE_SUPERSEDED)
            mirror_make_due(mirror);
    }
    return MOVED;
}

static enum progress mark(struct mirror *mirror) {
    json_auto_t *result = mirror_call_new(
        mirror, "item.mark", json_pack("{sb}", "unreachable", !mirror->is_marked), NULL);
    mirror->is_marked ^= result != NULL;
    return result ? MOVED : DAEMON_FAILED;
}

static enum progress cancel(struct mirror *mirror) {
    struct planlatch_error error;
    json_auto_t *result = mirror_call_new(
        mirror, "item.cancel", ending_import(mirror->ending, mirror_host(mirror)), &error);
    if (!result && !fleet_error_may_pass(&error)) /* it refused what the ending says */
        result = mirror_call_new(mirror, "item.cancel", json_object(), &error);
    if (fields_is_true(result, "success"))
        mirror_leave_attempt(mirror);
    else if (result)
        mirror->here = HERE_CHANGED; /* a person was quicker */
    return result ? MOVED : DAEMON_FAILED;
}

static enum progress follow_pending(struct mirror *mirror) {
    bool has_left = mirror->at_home == AT_HOME_GONE || mirror->at_home == AT_HOME_SUPERSEDED;
    bool is_over =
        mirror->at_home == AT_HOME_ENDED || machine_is_forgotten(mirror->machine) ||
        (has_left && mirror_io(mirror)->now() - mirror->at_home_since >= MIRROR_GRACE_MS);
    if (is_over && mirror_is_caught_up(mirror))
        return cancel(mirror);
    if (mirror->is_marked != machine_is_unreachable(mirror->machine))
        return mark(mirror);
    if (mirror->at_home == AT_HOME_GONE && mirror_is_due(mirror))
        return want(mirror);
    if (mirror->at_home != AT_HOME_WAITS)
        return RESTING;
    return mirror->here == HERE_ORPHANED ? show(mirror) : follow_work(mirror);
}

static enum progress step(struct mirror *mirror) {
    if (mirror->here == HERE_CHANGED)
        return read_record(mirror);
    if (mirror->here == HERE_ANSWERED)
        return follow_answer(mirror);
    if (mirror->here != HERE_ABSENT)
        return follow_pending(mirror);
    if (mirror->at_home == AT_HOME_WAITS && !machine_is_forgotten(mirror->machine))
        return show(mirror);
    if (mirror_is_caught_up(mirror))
        mirror_free(mirror);
    return RESTING;
}

bool mirror_advance(struct mirror *mirror) {
    enum progress progress = mirror->machine->reviewer->has_adopted ? MOVED : DAEMON_FAILED;
    while (progress == MOVED)
        progress = step(mirror);
    return progress == RESTING;
}
