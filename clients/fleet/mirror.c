/* Keeps the item here in step with the one at home, and sees its answer through. */
#include "reviewer.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* One machine must leave room in the inbox for the others. */
#define OFFERS_PER_MACHINE 1000
#define OFFER_BYTES_PER_MACHINE ((size_t)64 << 20)
#define RECORD_WEIGHT 16 /* the daemon has far less room for the rest than for a plan's text */

#define PAUSE_FIRST_MS 2000
#define PAUSE_LONGEST_MS 300000

struct mirror *mirror_find(const struct machine *machine, const struct hash *key) {
    struct mirror *mirror;
    HASH_FIND_STR(machine->mirrors, key->hex, mirror);
    return mirror;
}

struct mirror *mirror_for(struct machine *machine, const struct hash *key) {
    struct mirror *mirror = mirror_find(machine, key);
    if (mirror)
        return mirror;
    mirror = alloc_zeroed(1, sizeof *mirror);
    *mirror = (struct mirror){.key = *key, .machine = machine};
    HASH_ADD_STR(machine->mirrors, key.hex, mirror);
    return mirror;
}

void mirror_set_obstacle(struct mirror *mirror, const char *obstacle) {
    if (obstacle && !mirror->obstacle)
        complain("an item of %s cannot be shown: %s", mirror->machine->name, obstacle);
    mirror->machine->sessions_changed |= obstacle || mirror->obstacle;
    free(mirror->obstacle);
    mirror->obstacle = obstacle ? alloc_format("%s", obstacle) : NULL;
}

static void drop_offer(struct mirror *mirror) {
    mirror->machine->offers -= mirror->offer != NULL;
    mirror->machine->offer_bytes -= mirror->offer ? mirror->offer_bytes : 0;
    json_decref(TAKE(mirror->offer));
    mirror_set_obstacle(mirror, NULL);
}

void mirror_free(struct mirror *mirror) {
    HASH_DELETE(hh, mirror->machine->mirrors, mirror);
    drop_offer(mirror);
    json_decref(mirror->ending);
    json_decref(mirror->refusal);
    json_decref(mirror->answer);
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
    mirror->due_at = fleet_now() + mirror->pause_ms;
}

void mirror_set_at_home(struct mirror *mirror, enum at_home at_home) {
    if (at_home == mirror->at_home)
        return;
    mirror->at_home = at_home;
    mirror->at_home_since = fleet_now();
    if (at_home == AT_HOME_WAITS)
        json_decref(TAKE(mirror->ending));
    else
        drop_offer(mirror);
    if (mirror->here != HERE_ANSWERED || at_home == AT_HOME_GONE)
        make_due(mirror);
}

void mirror_set_offer(struct mirror *mirror, json_t *offer) {
    struct machine *machine = mirror->machine;
    mirror_set_at_home(mirror, AT_HOME_WAITS);
    if (mirror->offer)
        return;
    json_auto_t *rest = record_without_texts(offer);
    mirror->offer_bytes = fields_peek(offer, "planContent").length +
                          RECORD_WEIGHT * json_dumpb(rest, NULL, 0, JSON_COMPACT);
    if (machine->offers >= OFFERS_PER_MACHINE ||
        machine->offer_bytes + mirror->offer_bytes > OFFER_BYTES_PER_MACHINE) {
        mirror_set_obstacle(mirror, "too much waits on that machine");
        return;
    }
    machine->offers++;
    machine->offer_bytes += mirror->offer_bytes;
    mirror->offer = json_incref(offer);
    mirror->created_at = record_created_at(offer);
    free(mirror->home_id);
    mirror->home_id = alloc_format("%s", record_id(offer));
    if (mirror->here != HERE_ANSWERED)
        make_due(mirror);
}

static json_t *call_new(struct mirror *mirror, const char *method, json_t *params,
                        struct planlatch_error *error) {
    AUTO_FREE char *id = offer_local_id(&mirror->key, mirror->attempt);
    fields_put_new(params, "requestId", json_string(id));
    return feed_call_new(&mirror->machine->reviewer->client.feed, method, params, error);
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
        mirror_set_obstacle(mirror, error->message);
}

static void ask(struct mirror *mirror) {
    struct machine *machine = mirror->machine;
    struct reviewer *reviewer = machine->reviewer;
    json_auto_t *params = offer_import(
        mirror->offer, machine->name, &mirror->key, mirror->attempt,
        machine->distrusts_us ? "That machine does not trust your key, and will refuse your answer."
                              : NULL);
    struct planlatch_error error;
    int64_t call = feed_send_new(&reviewer->client.feed, "item.ask", json_incref(params), &error);
    put_off(mirror);
    if (!call) {
        mirror_fail_to_ask(mirror, &error);
        return;
    }
    AUTO_FREE char *call_id = alloc_format("%lld", (long long)call);
    json_object_set(reviewer->asks, call_id, json_object_get(params, "imported"));
    mirror->here = HERE_PENDING;
    mirror_set_obstacle(mirror, NULL);
}

/* An answer that was handed over can still turn out not to have been applied. */
static bool awaits_fate(const struct mirror *mirror, const json_t *record) {
    const json_t *applied = json_object_get(record, "applied");
    if (record_state(record) != PLANLATCH_STATE_ANSWERED)
        return fields_is_true(record, "handedBack");
    return !applied ||
           (json_is_true(applied) && json_is_false(json_object_get(mirror->ending, "applied")));
}

static bool read_record(struct mirror *mirror) {
    struct reviewer *reviewer = mirror->machine->reviewer;
    struct planlatch_error error;
    json_auto_t *record = call_new(mirror, "item.get", json_object(), &error);
    if (!record && fleet_error_may_pass(&error))
        return false;
    bool is_ours = fields_is(json_object_get(record, "imported"), "key", mirror->key.hex);
    enum planlatch_state state = record_state(record);
    if (!record || (is_ours && state == PLANLATCH_STATE_ABANDONED)) {
        mirror->here = HERE_ABSENT;
        mirror->is_marked = false;
    } else if (is_ours && state == PLANLATCH_STATE_PENDING) {
        mirror->here = HERE_ORPHANED;
        mirror->is_marked = record_is_unreachable(record);
    } else if (is_ours && awaits_fate(mirror, record)) {
        json_decref(mirror->answer);
        mirror->answer = keys_sign_new(&reviewer->signer, statement_of(record, reviewer->name));
        mirror->receipt = receipt_of(mirror->answer);
        mirror->here = HERE_ANSWERED;
        make_due(mirror);
    } else {
        leave_attempt(mirror);
        if (state !=
            PLANLATCH_STATE_SUPERSEDED) /* or two could push each other out without pause */
            make_due(mirror);
    }
    return true;
}

static bool mark(struct mirror *mirror) {
    json_auto_t *result =
        call_new(mirror, "item.mark", json_pack("{sb}", "unreachable", !mirror->is_marked), NULL);
    mirror->is_marked ^= result != NULL;
    return result != NULL;
}

static bool cancel(struct mirror *mirror) {
    struct planlatch_error error;
    json_auto_t *result = call_new(mirror, "item.cancel",
                                   ending_import(mirror->ending, mirror->machine->name), &error);
    if (!result && !fleet_error_may_pass(&error)) /* over what the ending says */
        result = call_new(mirror, "item.cancel", json_object(), &error);
    if (fields_is_true(result, "success"))
        leave_attempt(mirror);
    else if (result)
        mirror->here = HERE_CHANGED; /* a person was quicker */
    return result != NULL;
}

static char *answer_topic(const struct mirror *mirror) {
    return alloc_format("answer-%s", mirror->receipt.text);
}

static bool is_sending_answer(const struct mirror *mirror) {
    AUTO_FREE char *topic = answer_topic(mirror);
    return server_link_is_sending(&mirror->machine->reviewer->client.link, mirror->machine->name,
                                  topic);
}

/* NULL erases it. */
static void send_answer(struct mirror *mirror, json_t *answer) {
    AUTO_FREE char *topic = answer_topic(mirror);
    server_link_send_new(&mirror->machine->reviewer->client.link, mirror->machine->name, topic,
                         json_incref(answer));
    mirror->has_sent_erasure = !answer;
}

static enum fate failure(char **reason, char *text) {
    *reason = text;
    return FATE_FAILED;
}

/* Free the reason. */
static enum fate fate_of_answer(const struct mirror *mirror, char **reason) {
    const json_t *ending = mirror->ending, *applied = json_object_get(ending, "applied");
    bool has_won =
        fields_is(json_object_get(ending, "answeredBy"), "receipt", mirror->receipt.text);
    if (has_won && json_is_false(applied))
        return failure(reason, alloc_string(fields_peek(ending, "appliedReason")));
    if (has_won && (applied || fields_is_true(ending, "delivered")))
        return FATE_APPLIED;
    if (!has_won && record_state(ending)) {
        AUTO_FREE char *how = word_ending(ending);
        return failure(reason, alloc_format("it came too late. %.*s", (int)strlen(how) - 1, how));
    }
    if (!mirror->machine->reviewer->client.link.is_caught_up)
        return FATE_OPEN; /* an ending may yet follow */
    if (!has_won && fields_is(mirror->refusal, "receipt", mirror->receipt.text))
        return failure(reason, alloc_string(fields_peek(mirror->refusal, "reason")));
    /* A machine that can be asked says what happened, however long ago. */
    int64_t age =
        planlatch_time_now() - record_ended_at(json_object_get(mirror->answer, "statement"));
    if (age > WIRE_KEPT_MS && (has_won || machine_is_unreachable(mirror->machine)))
        return failure(reason,
                       alloc_format("%s did not confirm it within a day", mirror->machine->name));
    return FATE_OPEN;
}

static bool settle(struct mirror *mirror, enum fate fate, const char *reason) {
    struct planlatch_error error;
    json_auto_t *result = call_new(
        mirror, "item.confirm",
        json_pack("{sb so*}", "applied", fate == FATE_APPLIED, "reason", json_string(reason)),
        &error);
    if (!result && fleet_error_may_pass(&error))
        return false;
    if (!result && fate == FATE_FAILED) /* over the reason */
        result = call_new(mirror, "item.confirm", json_pack("{sb}", "applied", false), NULL);
    json_decref(TAKE(mirror->answer));
    mirror->has_sent_erasure = false;
    leave_attempt(mirror);
    make_due(mirror);
    return true;
}

static struct mirror_facts facts_of(const struct mirror *mirror, char **reason) {
    int64_t now = fleet_now();
    return (struct mirror_facts){
        .at_home = mirror->at_home,
        .at_home_for_ms = now - mirror->at_home_since,
        .has_offer = mirror->offer,
        .here = mirror->here,
        .is_marked = mirror->is_marked,
        .fate = mirror->here == HERE_ANSWERED ? fate_of_answer(mirror, reason) : FATE_OPEN,
        .has_sent_erasure = mirror->has_sent_erasure,
        .is_sending = mirror->here == HERE_ANSWERED && is_sending_answer(mirror),
        .is_due = now >= mirror->due_at,
        .is_unreachable = machine_is_unreachable(mirror->machine),
        .is_forgotten = machine_is_forgotten(mirror->machine),
        .is_up_to_date = mirror->machine->reviewer->client.link.is_caught_up,
    };
}

bool mirror_advance(struct mirror *mirror) {
    for (bool ok = mirror->machine->reviewer->has_adopted; ok;) {
        AUTO_FREE char *reason = NULL;
        struct mirror_facts facts = facts_of(mirror, &reason);
        switch (mirror_step(&facts)) {
        case MIRROR_REST:
            return true;
        case MIRROR_FORGET:
            mirror_free(mirror);
            return true;
        case MIRROR_READ:
            ok = read_record(mirror);
            break;
        case MIRROR_ASK:
            ask(mirror);
            break;
        case MIRROR_WANT:
            json_object_set_new(mirror->machine->wants, mirror->key.hex,
                                mirror->home_id ? json_string(mirror->home_id) : json_null());
            put_off(mirror);
            break;
        case MIRROR_MARK:
            ok = mark(mirror);
            break;
        case MIRROR_CANCEL:
            ok = cancel(mirror);
            break;
        case MIRROR_SEND:
            if (!facts.is_sending)
                send_answer(mirror, mirror->answer);
            put_off(mirror);
            break;
        case MIRROR_ERASE:
            send_answer(mirror, NULL);
            break;
        case MIRROR_SETTLE:
            ok = settle(mirror, facts.fate, reason);
            break;
        }
    }
    return false;
}
