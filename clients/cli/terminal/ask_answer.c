#include "answer.h"

#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "next_command.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/items/question.h"
#include "proto/support/alloc.h"
#include "query.h"

#include <string.h>

/* The label that was typed: as it is or, if only one fits, in another letter case. */
static json_t *label_meant(const struct question_part *part, struct planlatch_text typed) {
    size_t found = question_find_label(part, typed), fits = found < part->option_count;
    bool is_exact = fits;
    typed = planlatch_text_trim(typed);
    for (size_t option = 0; !is_exact && option < part->option_count; option++) {
        struct planlatch_text label = planlatch_text_trim(question_label_at(part, option));
        if (label.length == typed.length &&
            strncasecmp(label.data, typed.data, typed.length) == 0) {
            found = option;
            fits++;
        }
    }
    return fits == 1 ? planlatch_text_encode(question_label_at(part, found)) : NULL;
}

/* NULL unless the value is a label or, where several are taken, a list of them. */
static json_t *labels_meant(const struct question_part *part, const char *value) {
    json_t *whole = label_meant(part, planlatch_text_of(value));
    if (whole || !part->is_multiple)
        return json_pack("[o]", whole);
    json_auto_t *labels = json_array();
    for (const char *rest = value; *rest; rest += *rest == ',') {
        struct planlatch_text piece = {rest, strcspn(rest, ",")};
        if (json_array_append_new(labels, label_meant(part, piece)) < 0)
            return NULL;
        rest += piece.length;
    }
    return TAKE(labels);
}

static json_t *refuse_value(const struct question_part *part, const char *value,
                            struct planlatch_error *error) {
    AUTO_BUFFER struct buffer labels = {0};
    for (size_t option = 0; option < part->option_count; option++) {
        buffer_add_string(&labels, option ? ", " : "");
        safe_add_line(&labels, question_label_at(part, option));
    }
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                   "\"%.100s\" does not name %s of the options: %s", value,
                   part->is_multiple ? "some" : "one", labels.data);
    return NULL;
}

static json_t *answer_to_part(const struct question_part *part, const char *value,
                              struct planlatch_error *error) {
    json_t *labels = labels_meant(part, value);
    if (labels)
        return json_pack("{so}", "selected", labels);
    if (!part->takes_text)
        return refuse_value(part, value, error);
    json_t *answer = json_pack("{ss}", "text", value);
    if (!answer)
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the answer is not UTF-8 text");
    return answer;
}

static bool put_answers(json_t *answer, const struct invocation *invocation, const json_t *ask,
                        struct planlatch_error *error) {
    size_t count = question_part_count(ask);
    if ((size_t)invocation->operand_count != count + 1)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "give %zu value%s, one for each part of the question; quote a value "
                              "that has spaces",
                              count, count == 1 ? "" : "s");
    json_t *answers = json_array();
    fields_put_new(answer, "answers", answers);
    for (size_t i = 0; i < count; i++) {
        struct question_part part = question_part_at(ask, i);
        if (json_array_append_new(answers,
                                  answer_to_part(&part, invocation->operands[i + 1], error)) < 0)
            return false;
    }
    return true;
}

/* To ignore one would allow something in another way than the person meant. */
static bool refuse_options_of_plans(const struct invocation *invocation,
                                    struct planlatch_error *error) {
    static const char *const names[] = {"action", "auto-approve-edits", "defer",  "no-defer",
                                        "edit",   "keep-mode",          "message"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (invocation_option(invocation, names[i]))
            return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                                  "--%s is for approving a plan, and this is a permission prompt",
                                  names[i]);
    return true;
}

bool ask_answer_put(json_t *answer, const struct invocation *invocation, enum answer_verb verb,
                    const json_t *record, struct planlatch_error *error) {
    bool is_question = kind_of(record) == KIND_QUESTION;
    if (verb == VERB_REJECT) {
        fields_put_new(answer, is_question ? "declined" : "allowed", json_boolean(is_question));
        return invocation_put_option(answer, "feedback", invocation, "message", error);
    }
    if (is_question != (verb == VERB_ANSWER))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "this is a %s, which takes 'planlatch %s' or 'planlatch reject'",
                              kind_noun(kind_of(record)), is_question ? "answer" : "approve");
    if (is_question)
        return put_answers(answer, invocation, json_object_get(record, "ask"), error);
    fields_put_new(answer, "allowed", json_true());
    return refuse_options_of_plans(invocation, error) &&
           invocation_put_option(answer, "optionId", invocation, "option", error);
}

static void print_grants(const json_t *ask) {
    size_t i;
    const json_t *grant;
    json_array_foreach (json_object_get(ask, "options"), i, grant) {
        if (!i)
            output_heading("Wider grants, for --option");
        AUTO_FREE char *id = word_for_shell(fields_peek(grant, "id"));
        AUTO_FREE char *label = safe_line(fields_peek(grant, "label"));
        AUTO_FREE char *note = safe_line(fields_peek(grant, "note"));
        fputs("  ", stdout);
        output_toned(TONE_ACCENT, id);
        printf(": %s%s%s\n", label, *note ? ". " : "", note);
    }
}

void ask_answer_print_ways(const struct invocation *invocation, const json_t *record) {
    const json_t *ask = json_object_get(record, "ask");
    AUTO_BUFFER struct buffer values = {0};
    for (size_t i = 0; i < question_part_count(ask); i++)
        buffer_add_string(&values, " VALUE");
    print_grants(ask);
    output_heading("To answer");
    next_command_print(invocation, values.length ? "answer" : "approve", record, "",
                       buffer_text(&values).data);
    next_command_print(invocation, "reject", record, "", "");
}
