/* A permission prompt's form: allowing it once, and then each wider grant that its agent offers. */
#include "kinds.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"

static const json_t *grants_of(const json_t *record) {
    return json_object_get(json_object_get(record, "ask"), "options");
}

static json_t *parts_of(const json_t *record) {
    json_t *choices = json_array();
    json_object_update_new(
        form_add_numbered(choices, 0, planlatch_text_of("Allow once"), planlatch_text_of("")),
        json_pack("{sb ss}", "preset", true, "afterYes", " once"));
    size_t i;
    const json_t *grant;
    json_array_foreach (grants_of(record), i, grant)
        fields_put_new(
            form_add_numbered(choices, 0, fields_peek(grant, "label"), fields_peek(grant, "note")),
            "afterYes", json_string(", with the wider grant"));
    return json_pack("[{so}]", "choices", choices);
}

static json_t *answer_of(const json_t *record, const json_t *form, const json_t *draft,
                         bool accepts) {
    if (!accepts)
        return json_pack("{sb sO*}", "allowed", false, "feedback", form_words(draft, "feedback"));
    json_t *answer = json_pack("{sb}", "allowed", true);
    size_t i;
    const json_t *grant;
    json_array_foreach (grants_of(record), i, grant)
        if (fields_is_true(json_array_get(form_choices(form_part(form, 0)), i + 1), "chosen"))
            json_object_set(answer, "optionId", json_object_get(grant, "id"));
    return answer;
}

/* Past the last grant if the answer took none. */
static size_t grant_taken(const json_t *record, const json_t *given) {
    size_t i;
    const json_t *grant;
    json_array_foreach (grants_of(record), i, grant)
        if (json_equal(json_object_get(grant, "id"), json_object_get(given, "optionId")))
            break;
    return i;
}

static void read_answer(const json_t *record, const json_t *given, struct buffer *names,
                        json_t *texts) {
    (void)texts;
    if (json_object_get(given, "optionId"))
        buffer_add_format(names, ",0.%zu", grant_taken(record, given) + 1);
}

static void describe_grant(struct buffer *out, const json_t *record, const json_t *given) {
    const json_t *grant = json_array_get(grants_of(record), grant_taken(record, given));
    AUTO_FREE char *label = safe_label(fields_peek(grant, "label"));
    if (grant)
        buffer_add_format(out, " with a wider grant (%s)", label);
    else if (record_state(record) == PLANLATCH_STATE_ANSWERED)
        buffer_add_string(out, " once");
}

const struct form_kind permission_form = {
    .yes = "Allow",
    .no = "Deny",
    .no_with_words = "Deny with feedback",
    .command = "approve",
    .no_command = "reject",
    .accepted = VERDICT_WORDS("allowed"),
    .refused = VERDICT_WORDS("denied"),
    .has_detail = true,
    .answer_member = "answer",
    .words_member = "feedback",
    .verdict_member = "allowed",
    .parts = parts_of,
    .answer = answer_of,
    .read_answer = read_answer,
    .describe_grant = describe_grant,
};
