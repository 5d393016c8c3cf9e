/* A question's form: a part for each of its own, with its options. */
#include "kinds.h"

#include "proto/items/question.h"

static json_t *parts_of(const json_t *record) {
    const json_t *ask = json_object_get(record, "ask");
    json_t *parts = json_array();
    for (size_t i = 0; i < question_part_count(ask); i++) {
        struct question_part part = question_part_at(ask, i);
        json_t *choices = json_array();
        for (size_t option = 0; option < part.option_count; option++)
            form_add_numbered(choices, i, question_label_at(&part, option),
                              fields_peek(json_array_get(part.options, option), "description"));
        json_array_append_new(
            parts, json_pack("{so so sb sb so}", "header", form_safe_text(part.header), "text",
                             form_safe_text(part.text), "multiple", part.is_multiple, "freeText",
                             part.takes_text, "choices", choices));
    }
    return parts;
}

static json_t *answer_to_part(struct question_part part, const json_t *choices, json_t *words) {
    json_auto_t *selected = json_array();
    for (size_t option = 0; option < part.option_count; option++)
        if (fields_is_true(json_array_get(choices, option), "chosen"))
            json_array_append_new(selected,
                                  planlatch_text_encode(question_label_at(&part, option)));
    bool is_picked = json_array_size(selected) > 0;
    return json_pack("{sO* sO*}", "selected", is_picked ? selected : NULL, "text",
                     part.takes_text && (part.is_multiple || !is_picked) ? words : NULL);
}

static json_t *answer_of(const json_t *record, const json_t *form, const json_t *draft,
                         bool accepts) {
    if (!accepts)
        return json_pack("{sb sO*}", "declined", true, "feedback", form_words(draft, "feedback"));
    json_t *answers = json_array();
    for (size_t i = 0; i < form_part_count(form); i++)
        json_array_append_new(
            answers, answer_to_part(question_part_at(json_object_get(record, "ask"), i),
                                    form_choices(form_part(form, i)), form_own_words(draft, i)));
    return json_pack("{so}", "answers", answers);
}

static void read_answer(const json_t *record, const json_t *given, struct buffer *names,
                        json_t *texts) {
    size_t i, at;
    const json_t *answer, *label;
    json_array_foreach (json_object_get(given, "answers"), i, answer) {
        struct question_part part = question_part_at(json_object_get(record, "ask"), i);
        json_array_foreach (json_object_get(answer, "selected"), at, label)
            buffer_add_format(names, ",%zu.%zu", i,
                              question_find_label(&part, planlatch_text_of_json(label)));
        AUTO_FREE char *name = alloc_format("%zu", i);
        json_object_set(texts, name, json_object_get(answer, "text"));
    }
}

const struct form_kind question_form = {
    .yes = "Answer",
    .no = "Decline",
    .no_with_words = "Decline with feedback",
    .command = "answer",
    .no_command = "reject",
    .accepted = VERDICT_WORDS("answered"),
    .refused = VERDICT_WORDS("declined"),
    .picks_first = true,
    .keeps_choice = true,
    .answer_member = "answer",
    .words_member = "feedback",
    .verdict_member = "declined",
    .verdict_is_negated = true,
    .parts = parts_of,
    .answer = answer_of,
    .read_answer = read_answer,
};
