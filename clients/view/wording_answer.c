/* How an item was answered, or otherwise ended. */
#include "wording.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "safe_text.h"

enum verdict {
    VERDICT_UNKNOWN, /* the agent's dialog was answered, and nothing shows how */
    VERDICT_YES,
    VERDICT_NO,
    VERDICT_COUNT,
};

static const struct {
    const char *here, *in_agent, *elsewhere;
} verdicts[KIND_COUNT][VERDICT_COUNT] = {
#define VERDICT(word)                                                                              \
    { word, word " in agent", word " by other" }
    [KIND_ANY] = {VERDICT("answered"), VERDICT("answered"), VERDICT("answered")},
    [KIND_PLAN] = {VERDICT("answered"), VERDICT("approved"), VERDICT("rejected")},
    [KIND_QUESTION] = {VERDICT("answered"), VERDICT("answered"), VERDICT("declined")},
    [KIND_PERMISSION] = {VERDICT("answered"), VERDICT("allowed"), VERDICT("denied")},
};

const json_t *word_answer_given(const json_t *record) {
    if (record_state(record) != PLANLATCH_STATE_ANSWERED)
        return json_object_get(record, "answeredElsewhere");
    return json_object_get(record, kind_of(record) == KIND_PLAN ? "response" : "answer");
}

static enum verdict verdict_of(const json_t *record) {
    const json_t *answer = word_answer_given(record);
    if (kind_of(record) == KIND_QUESTION)
        return fields_is_true(answer, "declined") ? VERDICT_NO : VERDICT_YES;
    const json_t *yes =
        json_object_get(answer, kind_of(record) == KIND_PLAN ? "approved" : "allowed");
    if (!yes)
        return VERDICT_UNKNOWN;
    return json_is_true(yes) ? VERDICT_YES : VERDICT_NO;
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
    if (record_is_unreachable(record))
        return "unreachable";
    if (is_on_its_way(record))
        return "on its way";
    if (json_object_get(record, "answeredElsewhere"))
        return json_object_get(record, "answeredBy")
                   ? verdicts[kind_of(record)][verdict_of(record)].elsewhere
                   : verdicts[kind_of(record)][verdict_of(record)].in_agent;
    if (fields_is_true(record, "handedBack"))
        return "handed back";
    if (state != PLANLATCH_STATE_ANSWERED)
        return state ? planlatch_state_name(state) : "unknown";
    return was_not_applied(record) ? "not applied"
                                   : verdicts[kind_of(record)][verdict_of(record)].here;
}

enum tone word_state_tone(const json_t *record) {
    if (record_is_unreachable(record))
        return TONE_WARNING;
    if (record_state(record) == PLANLATCH_STATE_PENDING || is_on_its_way(record))
        return TONE_ACCENT;
    if (record_state(record) != PLANLATCH_STATE_ANSWERED)
        return TONE_FAINT;
    if (was_not_applied(record))
        return TONE_WARNING;
    return verdict_of(record) == VERDICT_YES ? TONE_GOOD : TONE_BAD;
}

static void add_approval(struct buffer *out, const json_t *record) {
    const json_t *response = word_answer_given(record);
    if (fields_peek(response, "selectedAction").data) {
        buffer_add_string(out, " as ");
        safe_add_line(out, fields_peek(response, "selectedAction"));
    }
    if (fields_is_true(record, "keepMode")) {
        AUTO_FREE char *mode = word_or_dash(fields_peek(record, "priorMode"));
        buffer_add_format(out, ", keeping %s mode", mode);
    } else if (fields_is_true(response, "autoApproveEdits")) {
        buffer_add_string(out, ", with edits auto-approved");
    }
    if (fields_is_true(response, "deferImplementation"))
        buffer_add_string(out, ", deferred");
}

static void add_grant(struct buffer *out, const json_t *record) {
    struct planlatch_text id = fields_peek(word_answer_given(record), "optionId");
    if (!id.data && record_state(record) == PLANLATCH_STATE_ANSWERED)
        buffer_add_string(out, " once");
    size_t i;
    const json_t *option;
    json_array_foreach (json_object_get(json_object_get(record, "ask"), "options"), i, option) {
        if (planlatch_text_equal(fields_peek(option, "id"), id)) {
            AUTO_FREE char *label = word_or_dash(fields_peek(option, "label"));
            buffer_add_format(out, " with a wider grant (%s)", label);
        }
    }
}

char *word_answer(const json_t *record) {
    struct buffer out = {0};
    buffer_add_string(&out, verdicts[kind_of(record)][verdict_of(record)].here);
    if (verdict_of(record) == VERDICT_YES && kind_of(record) == KIND_PLAN)
        add_approval(&out, record);
    if (verdict_of(record) == VERDICT_YES && kind_of(record) == KIND_PERMISSION)
        add_grant(&out, record);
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
    } else if (word_answer_given(record)) {
        buffer_add_format(&out, "It was %s, in the agent's own dialog.", answer);
    } else if (fields_is_true(record, "handedBack")) {
        buffer_add_string(&out, "It was handed back to the agent's own dialog.");
    } else {
        buffer_add_string(&out, endings[record_state(record)]);
    }
    return buffer_take(&out);
}
