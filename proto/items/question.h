/* Reading the `ask` of a question. Not part of the public API. */
#pragma once

#include <planlatch/value.h>

#define QUESTION_PARTS_MAX 32
#define QUESTION_OPTIONS_MAX 100

/* One of `questions`. It borrows from the JSON. */
struct question_part {
    struct planlatch_text text, header;
    const json_t *options; /* each is {label, description?} */
    size_t option_count;
    bool is_multiple, takes_text;
};

size_t question_part_count(const json_t *ask);
struct question_part question_part_at(const json_t *ask, size_t index);

struct planlatch_text question_label_at(const struct question_part *part, size_t option);

/* The index of the option that has this label, or `option_count`. */
size_t question_find_label(const struct question_part *part, struct planlatch_text label);
