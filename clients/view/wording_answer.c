/* A record's state, and how an item was answered or otherwise ended. */
#include "wording.h"

#include "clients/base/daemon/record.h"
#include "clients/view/form/form.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "safe_text.h"

static struct verdict_words verdict_words_of(const json_t *record) {
    if (form_verdict(record) == VERDICT_UNKNOWN)
        return (struct verdict_words)VERDICT_WORDS("answered");
    const struct form_kind *kind = form_kind_of(record);
    return form_verdict(record) == VERDICT_YES ? kind->accepted : kind->refused;
}

static bool was_not_applied(const json_t *record) {
    return json_is_false(json_object_get(record, "applied"));
}

static bool is_on_its_way(const json_t *record) {
    return record_state(record) == PLANLATCH_STATE_ANSWERED && record_machine(record).data &&
           !json_object_get(record, "applied");
}

const char *word_state(const json_t *record) {
    enum planlatch_state state = record_state(record);
    if (record_is_unseen(record))
        return "finished";
    if (record_session_ref(record) && session_state_of(record))
        return session_state_name(session_state_of(record));
    if (record_is_unreachable(record))
        return "unreachable";
    if (is_on_its_way(record))
        return "on its way";
    if (json_object_get(record, "answeredElsewhere"))
        return json_object_get(record, "answeredBy") ? verdict_words_of(record).by_other
                                                     : verdict_words_of(record).in_agent;
    if (fields_is_true(record, "handedBack"))
        return "handed back";
    if (state != PLANLATCH_STATE_ANSWERED)
        return state ? planlatch_state_name(state) : "unknown";
    return was_not_applied(record) ? "not applied" : verdict_words_of(record).here;
}

enum tone word_state_tone(const json_t *record) {
    enum session_state session =
        record_session_ref(record) ? session_state_of(record) : SESSION_NONE;
    if (record_is_unseen(record))
        return TONE_GOOD;
    if (session == SESSION_WAITING || (!session && record_is_unreachable(record)))
        return TONE_WARNING;
    if (session == SESSION_WORKING || record_state(record) == PLANLATCH_STATE_PENDING ||
        is_on_its_way(record))
        return TONE_ACCENT;
    if (record_state(record) != PLANLATCH_STATE_ANSWERED)
        return TONE_FAINT;
    if (was_not_applied(record))
        return TONE_WARNING;
    return form_verdict(record) == VERDICT_YES ? TONE_GOOD : TONE_BAD;
}

char *word_answer(const json_t *record) {
    struct buffer out = {0};
    buffer_add_string(&out, verdict_words_of(record).here);
    if (form_verdict(record) == VERDICT_YES && form_kind_of(record)->describe_grant)
        form_kind_of(record)->describe_grant(&out, record, form_answer_given(record));
    return buffer_take(&out);
}

static void add_fate_of_answer(struct buffer *out, const json_t *record) {
    struct planlatch_text reason = fields_peek(record, "appliedReason");
    if (was_not_applied(record)) {
        buffer_add_string(out, " The agent did not apply this answer");
        buffer_add_string(out, reason.length ? ": " : "");
        safe_add_line(out, reason);
        buffer_add_string(out, ".");
    } else if (record_machine(record).data) {
        buffer_add_string(out, is_on_its_way(record) ? " The answer is on its way to "
                                                     : " The answer was applied on ");
        safe_add_line(out, record_machine(record));
        buffer_add_string(out, ".");
    } else if (!fields_is_true(record, "delivered") && !json_object_get(record, "applied")) {
        buffer_add_string(out, " The agent has not collected the answer yet.");
    }
}

char *word_notice(const json_t *record) {
    AUTO_FREE char *own = safe_block(planlatch_text_trim(fields_peek(record, "notice")));
    if (!record_is_unreachable(record))
        return TAKE(own);
    AUTO_FREE char *host = word_or_dash(fields_peek(record, "host"));
    return alloc_format("%s cannot be reached. An answer is kept until it is back.%s%s", host,
                        *own ? " " : "", own);
}

char *word_ending(const json_t *record) {
    static const char *const endings[PLANLATCH_STATE_COUNT] = {
        [PLANLATCH_STATE_NONE] = "Its state is unknown to this version of planlatch.",
        [PLANLATCH_STATE_PENDING] = "It is waiting for an answer.",
        [PLANLATCH_STATE_CANCELLED] = "It was cancelled: the agent withdrew it.",
        [PLANLATCH_STATE_SUPERSEDED] = "It was superseded by a newer plan from the same session.",
        [PLANLATCH_STATE_EXPIRED] = "It expired before anyone answered.",
        [PLANLATCH_STATE_ABANDONED] = "It was abandoned: its agent stopped waiting.",
    };
    AUTO_FREE char *answer = word_answer(record);
    struct buffer out = {0};
    bool is_answered = record_state(record) == PLANLATCH_STATE_ANSWERED;
    if (is_answered || json_object_get(record, "answeredBy")) {
        buffer_add_format(&out, "It was %s, from ", answer);
        safe_add_line(&out, fields_peek(json_object_get(record, "answeredBy"), "name"));
        buffer_add_string(&out, ".");
        if (is_answered)
            add_fate_of_answer(&out, record);
    } else if (form_answer_given(record)) {
        buffer_add_format(&out, "It was %s, in the agent's own dialog.", answer);
    } else if (fields_is_true(record, "handedBack")) {
        buffer_add_string(&out, "It was handed back to the agent's own dialog.");
    } else {
        buffer_add_string(&out, endings[record_state(record)]);
    }
    return buffer_take(&out);
}
