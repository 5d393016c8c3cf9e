/* Questions in the shape that most agents' tools give them:
 *   [{question, header?, multiSelect?, options?: [{label, description?, preview?}]}] */
#pragma once

#include <planlatch/value.h>

/* The `kind` and `ask` of item.ask. Each part also takes the person's own words. */
json_t *questions_params(const json_t *questions);

/* One part of an answer: its labels and then its own words, as a list, or with commas between. */
json_t *questions_pieces(const json_t *part);
json_t *questions_joined(const json_t *part);

/* For a model that cannot get them as its tool's result: each question, and its answer. */
json_t *questions_in_words(const json_t *questions, const json_t *parts);
