#include "mirror.h"

#include "clients/base/daemon/record.h"
#include "clients/fleet/wire/work.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* One machine must leave room in the inbox for the others. Its turns have these again. */
#define OFFERS_PER_MACHINE 1000
#define OFFER_BYTES_PER_MACHINE ((size_t)64 << 20)
#define RECORD_WEIGHT 16 /* the daemon has far less room for the rest than for a plan's text */

#define PLAN_ATTEMPTS_SEARCHED 8

#define PAUSE_FIRST_MS 2000
#define PAUSE_LONGEST_MS 300000

enum progress {
    RESTING,
    MOVED,
    DAEMON_FAILED,
};

static struct fleet_io *io_of(const struct mirror *mirror) {
    return &mirror->machine->reviewer->io;
}

static const char *name_of(const struct mirror *mirror) {
    return mirror->machine->host ? mirror->machine->host : mirror->machine->address.name;
}

static bool is_caught_up(const struct mirror *mirror) {
    return io_of(mirror)->is_caught_up(io_of(mirror));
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

static void make_due(struct mirror *mirror) {
    mirror->due_at = mirror->pause_ms = 0;
}

static void put_off(struct mirror *mirror) {
    mirror->pause_ms = mirror->pause_ms ? 2 * mirror->pause_ms : PAUSE_FIRST_MS;
    if (mirror->pause_ms > PAUSE_LONGEST_MS)
        mirror->pause_ms = PAUSE_LONGEST_MS;
    mirror->due_at = io_of(mirror)->now() + mirror->pause_ms;
}

static struct wire_topic answer_topic(const struct mirror *mirror) {
    return wire_topic_for(mirror->machine->address.boot, mirror->receipt.text);
}

void mirror_move(struct mirror *mirror, struct machine *machine) {
    if (mirror->statement)
        io_of(mirror)->publish_new(io_of(mirror), &mirror->machine->address,
                                   answer_topic(mirror).name, NULL);
    drop_offer(mirror);
    HASH_DELETE(hh, mirror->machine->mirrors, mirror);
    HASH_ADD_STR(machine->mirrors, key.hex, mirror);
    mirror->machine = machine;
    make_due(mirror);
}

/* Nothing is asked, wanted or published on old news. */
static bool is_due(const struct mirror *mirror) {
    return is_caught_up(mirror) && io_of(mirror)->now() >= mirror->due_at;
}

void mirror_set_at_home(struct mirror *mirror, enum at_home at_home) {
    if (at_home == mirror->at_home)
        return;
    mirror->at_home = at_home;
    mirror->at_home_since = io_of(mirror)->now();
    if (at_home == AT_HOME_WAITS)
        json_decref(TAKE(mirror->ending));
    else
        drop_offer(mirror);
    if (mirror->here != HERE_ANSWERED || at_home == AT_HOME_GONE)
        make_due(mirror);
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
        make_due(mirror);
}

void mirror_want_diff(struct mirror *mirror) {
    if (!mirror->wants_diff)
        make_due(mirror);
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

static json_t *call_new(struct mirror *mirror, const char *method, json_t *params,
                        struct planlatch_error *error) {
    AUTO_FREE char *id = offer_local_id(&mirror->key, mirror->attempt);
    fields_put_new(params, "requestId", json_string(id));
    return io_of(mirror)->call_new(io_of(mirror), method, params, error);
}

static void leave_attempt(struct mirror *mirror) {
    mirror->attempt++;
    mirror->here = HERE_ABSENT;
    mirror->is_marked = false;
}

void mirror_fail_to_ask(struct mirror *mirror, const struct planlatch_error *error) {
    mirror->here = HERE_ABSENT;
    if (error->code == PLANLATCH_ERROR_CONFLICT)
        leave_attempt(mirror); /* something else has that id */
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
    int64_t call = io_of(mirror)->send_new(io_of(mirror), "item.ask", json_incref(params), &error);
    put_off(mirror);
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
    put_off(mirror);
    return RESTING;
}

static enum progress show(struct mirror *mirror) {
    const struct machine *machine = mirror->machine;
    if (!is_due(mirror) || !machine->is_proven || machine_is_unreachable(machine) ||
        io_of(mirror)->now() < machine->reviewer->holds_until)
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
    json_auto_t *record = call_new(mirror, "item.get", json_object(), &error);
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
        make_due(mirror);
    } else {
        leave_attempt(mirror);
        /* Two plans of one session could otherwise supersede each other without pause. */
        if (state != PLANLATCH_STATE_SUPERSEDED)
            make_due(mirror);
    }
    return MOVED;
}

static enum progress mark(struct mirror *mirror) {
    json_auto_t *result =
        call_new(mirror, "item.mark", json_pack("{sb}", "unreachable", !mirror->is_marked), NULL);
    mirror->is_marked ^= result != NULL;
    return result ? MOVED : DAEMON_FAILED;
}

static enum progress cancel(struct mirror *mirror) {
    struct planlatch_error error;
    json_auto_t *result =
        call_new(mirror, "item.cancel", ending_import(mirror->ending, name_of(mirror)), &error);
    if (!result && !fleet_error_may_pass(&error)) /* it refused what the ending says */
        result = call_new(mirror, "item.cancel", json_object(), &error);
    if (fields_is_true(result, "success"))
        leave_attempt(mirror);
    else if (result)
        mirror->here = HERE_CHANGED; /* a person was quicker */
    return result ? MOVED : DAEMON_FAILED;
}

/* The id of the approved plan in this daemon's history, if that has it as it was approved. */
static char *find_plan(struct mirror *mirror, const json_t *plan) {
    struct hash key;
    if (!hash_parse(fields_peek(plan, "key"), &key))
        return NULL;
    for (int attempt = 0; attempt < PLAN_ATTEMPTS_SEARCHED; attempt++) {
        AUTO_FREE char *id = offer_local_id(&key, attempt);
        json_auto_t *record = io_of(mirror)->call_new(io_of(mirror), "item.get",
                                                      json_pack("{ss}", "requestId", id), NULL);
        if (!record)
            break;
        bool has_edit = fields_peek(record, "editedPlan").data != NULL;
        if (!json_is_false(json_object_get(record, "applied")) &&
            (json_object_get(record, "response") || json_object_get(record, "answeredElsewhere")) &&
            has_edit == fields_is_true(plan, "edited"))
            return TAKE(id);
    }
    return NULL;
}

static enum progress attach(struct mirror *mirror) {
    json_t *work = mirror->diff ? mirror->diff : mirror->work;
    AUTO_FREE char *plan_id = find_plan(mirror, json_object_get(work, "plan"));
    struct planlatch_error error;
    json_auto_t *result = call_new(mirror, "item.attach",
                                   json_pack("{so?}", "work", work_import(work, plan_id)), &error);
    if (!result && fleet_error_may_pass(&error))
        return DAEMON_FAILED;
    if (!result)
        result = call_new(mirror, "item.attach",
                          json_pack("{s{so*}}", "work", "whyNoDiff",
                                    json_sprintf("It cannot be shown here: %s", error.message)),
                          NULL);
    mirror->is_attached = true;
    mirror->wants_diff &= !mirror->diff;
    json_decref(TAKE(mirror->diff));
    return MOVED;
}

static enum progress follow_work(struct mirror *mirror) {
    if (mirror->diff ||
        (mirror->work && !mirror->is_attached && !fields_is_true(mirror->work, "pending")))
        return attach(mirror);
    if (mirror->wants_diff && is_due(mirror) && mirror->machine->is_proven) {
        json_object_set(mirror->machine->diffs, mirror->key.hex, json_true());
        put_off(mirror);
    }
    return RESTING;
}

static enum progress follow_pending(struct mirror *mirror) {
    bool has_left = mirror->at_home == AT_HOME_GONE || mirror->at_home == AT_HOME_SUPERSEDED;
    bool is_over = mirror->at_home == AT_HOME_ENDED || machine_is_forgotten(mirror->machine) ||
                   (has_left && io_of(mirror)->now() - mirror->at_home_since >= MIRROR_GRACE_MS);
    if (is_over && is_caught_up(mirror))
        return cancel(mirror);
    if (mirror->is_marked != machine_is_unreachable(mirror->machine))
        return mark(mirror);
    if (mirror->at_home == AT_HOME_GONE && is_due(mirror))
        return want(mirror);
    if (mirror->at_home != AT_HOME_WAITS)
        return RESTING;
    return mirror->here == HERE_ORPHANED ? show(mirror) : follow_work(mirror);
}

static json_t *not_applied_new(json_t *reason) {
    return json_pack("{sb so*}", "applied", false, "reason", reason);
}

/* The params of item.confirm, or NULL while it is not known what came of the answer. They are
 * empty for a reply that its agent took and never confirmed. */
static json_t *fate_of_answer(const struct mirror *mirror) {
    const json_t *ending = mirror->ending, *applied = json_object_get(ending, "applied");
    bool has_won =
        fields_is(json_object_get(ending, "answeredBy"), "receipt", mirror->receipt.text);
    if (has_won && json_is_false(applied))
        return not_applied_new(json_incref(json_object_get(ending, "appliedReason")));
    const json_t *answer = json_object_get(mirror->statement, "answer");
    bool is_reply = json_object_get(answer, "reply"),
         is_delivered = fields_is_true(ending, "delivered");
    if (has_won && (applied || (is_delivered && !is_reply) || fields_is_true(answer, "dismissed")))
        return json_pack("{sb}", "applied", true);
    if (!has_won && record_state(ending)) {
        AUTO_FREE char *how = word_ending(ending);
        return not_applied_new(json_sprintf("it came too late. %.*s", (int)strlen(how) - 1, how));
    }
    if (!is_caught_up(mirror))
        return NULL; /* an ending may yet follow */
    if (!has_won && fields_is(mirror->refusal, "receipt", mirror->receipt.text))
        return not_applied_new(json_incref(json_object_get(mirror->refusal, "reason")));
    /* A machine that can be asked says what happened, however long ago. */
    int64_t age = planlatch_time_now() - record_ended_at(mirror->statement);
    if (age > WIRE_KEPT_MS && has_won && is_delivered)
        return json_object();
    if (age > WIRE_KEPT_MS && (has_won || machine_is_unreachable(mirror->machine)))
        return not_applied_new(json_sprintf("%s did not confirm it within a day", name_of(mirror)));
    return NULL;
}

static enum progress settle(struct mirror *mirror, json_t *fate) {
    struct planlatch_error error = {0};
    json_auto_t *result =
        json_object_size(fate) ? call_new(mirror, "item.confirm", json_incref(fate), &error) : NULL;
    if (!result && fleet_error_may_pass(&error))
        return DAEMON_FAILED;
    if (!result && json_object_get(fate, "reason")) /* it refused the machine's reason */
        result = call_new(mirror, "item.confirm", not_applied_new(NULL), NULL);
    json_decref(TAKE(mirror->statement));
    mirror->has_sent_erasure = false;
    leave_attempt(mirror);
    make_due(mirror);
    return MOVED;
}

/* An answer is published until its fate is known, then erased, and then settled here. */
static enum progress follow_answer(struct mirror *mirror) {
    struct fleet_io *io = io_of(mirror);
    const struct address *machine = &mirror->machine->address;
    struct wire_topic topic = answer_topic(mirror);
    json_auto_t *fate = fate_of_answer(mirror);
    if (!fate && is_due(mirror)) {
        if (!io->is_publishing(io, machine, topic.name)) {
            io->publish_new(io, machine, topic.name,
                            json_pack("{sO}", "statement", mirror->statement));
            mirror->has_sent_erasure = false;
        }
        put_off(mirror);
    }
    if (!fate)
        return RESTING;
    if (!mirror->has_sent_erasure)
        io->publish_new(io, machine, topic.name, NULL);
    mirror->has_sent_erasure = true;
    /* While the server has it, a refused answer could yet be applied, by a restarted machine. */
    bool may_be_applied =
        mirror->at_home != AT_HOME_ENDED && io->is_publishing(io, machine, topic.name);
    return may_be_applied ? RESTING : settle(mirror, fate);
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
    if (is_caught_up(mirror))
        mirror_free(mirror);
    return RESTING;
}

bool mirror_advance(struct mirror *mirror) {
    enum progress progress = mirror->machine->reviewer->has_adopted ? MOVED : DAEMON_FAILED;
    while (progress == MOVED)
        progress = step(mirror);
    return progress == RESTING;
}
