/* The rules for questions. */
#include "proto/items/question.h"
#include "kinds.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"

static json_t *copy_part(struct fields *ask, const json_t *given, size_t index) {
    AUTO_FREE char *path = alloc_format("ask.questions[%zu]", index);
    struct fields part = fields_open(given, path, ask->error);
    json_t *copy = json_object();
    fields_words(&part, "text");
    fields_copy_texts(&part, (const char *[]){"text", "header", NULL}, copy);
    kinds_copy_options(&part, (const char *[]){"label", "description", NULL}, 1,
                       QUESTION_OPTIONS_MAX, copy);
    fields_put_flag(copy, "multiple", fields_flag(&part, "multiple"));
    fields_put_flag(copy, "freeText", fields_flag(&part, "freeText"));
    ask->ok = part.ok;
    return copy;
}

static json_t *decode_ask(struct fields *params, const json_t **content) {
    (void)content;
    struct fields ask = kinds_open_ask(params);
    const json_t *given = fields_array(&ask, "questions");
    if (!json_array_size(given))
        fields_fail(&ask, "questions", "must hold at least one question");
    if (ask.ok && json_array_size(given) > QUESTION_PARTS_MAX)
        ask.ok = planlatch_fail(ask.error, PLANLATCH_ERROR_TOO_LARGE,
                                "ask has more than %d questions", QUESTION_PARTS_MAX);
    json_auto_t *parts = json_array();
    for (size_t i = 0; ask.ok && i < json_array_size(given); i++)
        json_array_append_new(parts, copy_part(&ask, json_array_get(given, i), i));
    if (!ask.ok)
        return NULL;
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

/* `ask` is NULL for an answer that is only recorded. */
static json_t *copy_part_answer(struct fields *answer, const json_t *ask, size_t index) {
    AUTO_FREE char *path = alloc_format("%s.answers[%zu]", answer->path, index);
    struct fields given =
        fields_open(json_array_get(fields_get(answer, "answers"), index), path, answer->error);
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
    answer->ok = given.ok;
    return json_pack("{sO* sO*}", "selected", selected, "text",
                     has_text ? fields_get(&given, "text") : NULL);
}

static json_t *copy_answer(struct fields *answer, const json_t *ask) {
    json_auto_t *copy = json_object();
    const json_t *answers = fields_array(answer, "answers");
    if (fields_flag(answer, "declined") == PLANLATCH_TRUE) {
        fields_put_new(copy, "declined", json_true());
        fields_copy_texts(answer, (const char *[]){"feedback", NULL}, copy);
    } else if (answers) {
        json_t *parts = json_array();
        fields_put_new(copy, "answers", parts);
        for (size_t i = 0; answer->ok && i < json_array_size(answers); i++)
            json_array_append_new(parts, copy_part_answer(answer, ask, i));
    }
    return answer->ok ? TAKE(copy) : NULL;
}

static bool take_answer(struct database *database, struct item *item, const json_t *given,
                        struct planlatch_error *error) {
    (void)database;
    const json_t *ask = json_object_get(item->record, "ask");
    struct fields answer = fields_open(given, "answer", error);
    fields_allow_only(&answer, (const char *[]){"answers", "declined", "feedback", NULL});
    bool declines = fields_flag(&answer, "declined") == PLANLATCH_TRUE;
    const json_t *answers = fields_array(&answer, "answers");
    if (declines && answers)
        fields_fail(&answer, "answers", "cannot go with declined");
    if (!declines && json_array_size(answers) != question_part_count(ask))
        fields_fail(&answer, "answers", "must hold one answer for each question");
    if (!declines && fields_get(&answer, "feedback"))
        fields_fail(&answer, "feedback", "goes only with declined");
    json_t *copy = copy_answer(&answer, ask);
    if (copy)
        item_set_new(item, "answer", copy);
    return copy != NULL;
}

static json_t *decode_elsewhere(const json_t *given, struct planlatch_error *error) {
    struct fields answer = fields_open(given, "answeredElsewhere", error);
    return copy_answer(&answer, NULL);
}

const struct kind_rules question_rules = {decode_ask, take_answer, decode_elsewhere,
                                          kinds_result_with_answer, false};
