/* Questions in the shape that most agents' tools give them:
 *   [{question, header?, multiSelect?, options?: [{label, description?, preview?}]}] */
#pragma once

#include <planlatch/value.h>

/* The `kind` and `ask` of item.ask. Each part also takes the person's own words. */
json_t *questions_params(const json_t *questions);

/* The same for a tool's whole input, {questions}. Members that have no place of their own are
 * shown under the text that they go with. */
json_t *questions_params_of_call(const json_t *input);

/* One part of an answer, as a list of its labels and then its own words. */
json_t *questions_pieces(const json_t *part);

/* The same with commas between. Where there can be several pieces, one that could be taken for two
 * is written as a JSON string, as Claude Code's dialog does. */
json_t *questions_joined(const json_t *question, const json_t *part);

/* For a model that cannot get them as its tool's result: each question, and its answer. */
json_t *questions_in_words(const json_t *questions, const json_t *parts);
