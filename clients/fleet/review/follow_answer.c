/* Sends an answer home, and tells the daemon here what came of it. */
#include "follow.h"

#include "clients/base/daemon/record.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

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
    if (!mirror_is_caught_up(mirror))
        return NULL; /* an ending may yet follow */
    if (!has_won && fields_is(mirror->refusal, "receipt", mirror->receipt.text))
        return not_applied_new(json_incref(json_object_get(mirror->refusal, "reason")));
    /* A machine that can be asked says what happened, however long ago. */
    int64_t age = planlatch_time_now() - record_ended_at(mirror->statement);
    if (age > WIRE_KEPT_MS && has_won && is_delivered)
        return json_object();
    if (age > WIRE_KEPT_MS && (has_won || machine_is_unreachable(mirror->machine)))
        return not_applied_new(
            json_sprintf("%s did not confirm it within a day", mirror_host(mirror)));
    return NULL;
}

static enum progress settle(struct mirror *mirror, json_t *fate) {
    struct planlatch_error error = {0};
    json_auto_t *result = json_object_size(fate)
                              ? mirror_call_new(mirror, "item.confirm", json_incref(fate), &error)
                              : NULL;
    if (!result && fleet_error_may_pass(&error))
        return DAEMON_FAILED;
    if (!result && json_object_get(fate, "reason")) /* it refused the machine's reason */
        result = mirror_call_new(mirror, "item.confirm", not_applied_new(NULL), NULL);
    json_decref(TAKE(mirror->statement));
    mirror->has_sent_erasure = false;
    mirror_leave_attempt(mirror);
    mirror_make_due(mirror);
    return MOVED;
}

/* An answer is published until its fate is known, then erased, and then settled here. */
enum progress follow_answer(struct mirror *mirror) {
    struct fleet_io *io = mirror_io(mirror);
    const struct address *machine = &mirror->machine->address;
    struct wire_topic topic = mirror_answer_topic(mirror);
    json_auto_t *fate = fate_of_answer(mirror);
    if (!fate && mirror_is_due(mirror)) {
        if (!io->is_publishing(io, machine, topic.name)) {
            io->publish_new(io, machine, topic.name,
                            json_pack("{sO}", "statement", mirror->statement));
            mirror->has_sent_erasure = false;
        }
        mirror_put_off(mirror);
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
