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

/* A reply counts only on its agent's proof. */
static bool is_unconfirmed(const json_t *record) {
    return record_is_turn(record) && form_verdict(record) == VERDICT_YES &&
           record_state(record) == PLANLATCH_STATE_ANSWERED && !json_object_get(record, "applied");
}

/* How the turn ended that a record puts before the person; unknown if it has none. */
static enum turn_outcome outcome_to_show(const json_t *record) {
    bool has_turn = record_session_ref(record)
                        ? session_state_of(record) == SESSION_IDLE &&
                              (record_is_unseen(record) || json_object_get(record, "turnRequestId"))
                        : record_is_turn(record) && record_state(record) == PLANLATCH_STATE_PENDING;
    if (!has_turn)
        return TURN_UNKNOWN;
    return turn_outcome_of(record) ? turn_outcome_of(record) : TURN_FINISHED;
}

const char *word_state(const json_t *record) {
    enum planlatch_state state = record_state(record);
    if (outcome_to_show(record))
        return turn_outcome_names[outcome_to_show(record)];
    if (is_unconfirmed(record))
        return "unconfirmed";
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
    static const enum tone outcomes[TURN_OUTCOME_COUNT] = {[TURN_FINISHED] = TONE_GOOD,
                                                           [TURN_FAILED] = TONE_BAD,
                                                           [TURN_STOPPED] = TONE_WARNING,
                                                           [TURN_DIED] = TONE_BAD};
    if (outcome_to_show(record))
        return outcomes[outcome_to_show(record)];
    if (record_is_turn(record) && form_verdict(record) == VERDICT_NO)
        return TONE_FAINT;
    if (session == SESSION_WAITING || (!session && record_is_unreachable(record)))
        return TONE_WARNING;
    if (session == SESSION_WORKING || record_state(record) == PLANLATCH_STATE_PENDING ||
        is_on_its_way(record) || is_unconfirmed(record))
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

static char *notice_of_turn(const json_t *record) {
    struct buffer out = {0};
    int64_t retry_at = fields_peek_time(json_object_get(record, "ask"), "retryAt");
    if (retry_at) {
        AUTO_FREE char *time = word_local_time(retry_at);
        buffer_add_format(&out, "The limit lifts at %s.", time);
    }
    AUTO_FREE char *own = safe_block(planlatch_text_trim(fields_peek(record, "notice")));
    json_auto_t *form = form_of(record, NULL);
    const char *const others[] = {own, fields_peek(form, "whyNoYes").data};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i] && *others[i])
            buffer_add_format(&out, "%s%s", out.length ? "\n" : "", others[i]);
    return buffer_take(&out);
}

static char *ending_of_turn(const json_t *record) {
    static const char *const endings[PLANLATCH_STATE_COUNT] = {
        [PLANLATCH_STATE_ANSWERED] = "It was dismissed.",
        [PLANLATCH_STATE_CANCELLED] = "Its agent has gone on, or been closed, in its own terminal.",
        [PLANLATCH_STATE_SUPERSEDED] = "A newer turn of its session has taken its place.",
    };
    if (!form_words_given(record).data)
        return endings[record_state(record)] ? alloc_format("%s", endings[record_state(record)])
                                             : NULL;
    AUTO_FREE char *name = safe_line(fields_peek(json_object_get(record, "answeredBy"), "name"));
    AUTO_FREE char *reason = safe_line(fields_peek(record, "appliedReason"));
    if (was_not_applied(record))
        return alloc_format("The reply, from %s, did not arrive%s%s.", name, *reason ? ": " : "",
                            reason);
    return alloc_format(is_unconfirmed(record)
                            ? "The reply was sent, from %s. The agent has not confirmed it."
                            : "The reply, from %s, has reached the agent.",
                        name);
}

char *word_notice(const json_t *record) {
    AUTO_FREE char *own = record_is_turn(record)
                              ? notice_of_turn(record)
                              : safe_block(planlatch_text_trim(fields_peek(record, "notice")));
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
    char *of_turn = record_is_turn(record) ? ending_of_turn(record) : NULL;
    if (of_turn)
        return of_turn;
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
