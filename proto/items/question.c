#include "question.h"

#include "proto/fields.h"

size_t question_part_count(const json_t *ask) {
    return json_array_size(json_object_get(ask, "questions"));
}

struct question_part question_part_at(const json_t *ask, size_t index) {
    const json_t *json = json_array_get(json_object_get(ask, "questions"), index);
    const json_t *options = json_object_get(json, "options");
    return (struct question_part){
        .text = fields_peek(json, "text"),
        .header = fields_peek(json, "header"),
        .options = options,
        .option_count = json_array_size(options),
        .is_multiple = fields_is_true(json, "multiple"),
        .takes_text = !json_array_size(options) || fields_is_true(json, "freeText"),
    };
}

struct planlatch_text question_label_at(const struct question_part *part, size_t option) {
    return fields_peek(json_array_get(part->options, option), "label");
}

size_t question_find_label(const struct question_part *part, struct planlatch_text label) {
    size_t option = 0;
    while (option < part->option_count &&
           !planlatch_text_equal(question_label_at(part, option), label))
        option++;
    return option;
}
