/* The rules for questions. */
#include "proto/items/question.h"
#include "kinds.h"
#include "proto/items/summary.h"

static json_t *copy_part(struct fields *ask, size_t index) {
    struct fields part = fields_open_element(ask, "questions", index);
    json_t *copy = json_object();
    fields_words(&part, "text");
    fields_copy_texts(&part, (const char *[]){"text", "header", NULL}, copy);
    kinds_copy_options(&part, (const char *[]){"label", "description", NULL}, 1,
                       QUESTION_OPTIONS_MAX, copy);
    fields_put_flag(copy, "multiple", fields_flag(&part, "multiple"));
    fields_put_flag(copy, "freeText", fields_flag(&part, "freeText"));
    return copy;
}

static json_t *decode_ask(struct fields *params) {
    struct fields ask = kinds_open_ask(params);
    const json_t *given = fields_array(&ask, "questions");
    if (!json_array_size(given))
        fields_fail(&ask, "questions", "must hold at least one question");
    if (json_array_size(given) > QUESTION_PARTS_MAX)
        fields_refuse(&ask, PLANLATCH_ERROR_TOO_LARGE, "ask has more than %d questions",
                      QUESTION_PARTS_MAX);
    json_auto_t *parts = json_array();
    for (size_t i = 0; ask.ok && i < json_array_size(given); i++)
        json_array_append_new(parts, copy_part(&ask, i));
    struct planlatch_text summary = fields_text(params, "summary");
    if (planlatch_text_is_blank(summary))
        summary = summary_of_plain(fields_peek(json_array_get(parts, 0), "text"));
    return json_pack("{so s{sO}}", "summary", planlatch_text_encode(summary), "ask", "questions",
                     parts);
}

static void check_selection(struct fields *given, const struct question_part *part) {
    const json_t *selected = fields_array(given, "selected"), *label;
    bool is_taken[QUESTION_OPTIONS_MAX + 1] = {0};
    size_t i;
    json_array_foreach (selected, i, label) {
        size_t option = question_find_label(part, planlatch_text_of_json(label));
        if (option == part->option_count)
            fields_fail(given, "selected", "holds a label that the question does not offer");
        else if (is_taken[option])
            fields_fail(given, "selected", "holds a label twice");
        if (!given->ok)
            return;
        is_taken[option] = true;
    }
    if (json_array_size(selected) > 1 && !part->is_multiple)
        fields_fail(given, "selected", "holds several labels, and the question takes one");
}

static json_t *copy_part_answer(struct fields *answer, const json_t *ask, size_t index) {
    struct fields given = fields_open_element(answer, "answers", index);
    json_t *selected = fields_array(&given, "selected");
    bool has_text = !planlatch_text_is_blank(fields_text(&given, "text"));
    if (ask) {
        struct question_part part = question_part_at(ask, index);
        fields_allow_only(&given, (const char *[]){"selected", "text", NULL});
        check_selection(&given, &part);
        if (has_text && !part.takes_text)
            fields_fail(&given, "text", "is not offered: the question takes one of its options");
        if (!has_text && !json_array_size(selected))
            fields_fail(&given, "selected", "or text must hold an answer");
    }
    for (size_t i = 0; i < json_array_size(selected); i++)
        if (!json_is_string(json_array_get(selected, i)))
            fields_fail(&given, "selected", "must hold strings");
    return json_pack("{sO* sO*}", "selected", selected, "text",
                     has_text ? fields_get(&given, "text") : NULL);
}

static json_t *decode_answer(struct fields *answer, const json_t *ask) {
    if (ask)
        fields_allow_only(answer, (const char *[]){"answers", "declined", "feedback", NULL});
    bool declines = fields_boolean(answer, "declined");
    const json_t *answers = fields_array(answer, "answers");
    if (ask && declines && answers)
        fields_fail(answer, "answers", "cannot go with declined");
    if (ask && !declines && json_array_size(answers) != question_part_count(ask))
        fields_fail(answer, "answers", "must hold one answer for each question");
    if (ask && !declines && fields_get(answer, "feedback"))
        fields_fail(answer, "feedback", "goes only with declined");
    if (declines)
        return json_pack("{sb so*}", "declined", true, "feedback",
                         planlatch_text_encode(fields_text(answer, "feedback")));
    json_t *parts = answers ? json_array() : NULL;
    for (size_t i = 0; answer->ok && i < json_array_size(answers); i++)
        json_array_append_new(parts, copy_part_answer(answer, ask, i));
    return json_pack("{so*}", "answers", parts);
}

const struct kind_rules question_rules = {.decode_ask = decode_ask, .decode_answer = decode_answer};
