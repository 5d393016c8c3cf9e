/* Line comments, and the feedback that they become. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

#define COMMENTS_MAX 1000

bool comments_check(const json_t *comments, int64_t line_count, struct planlatch_error *error);

/* Checks the comments against the plan, and gives a JSON string: the general feedback, then each
 * comment under the lines that it quotes. */
json_t *comments_compose(const json_t *comments, struct planlatch_text plan,
                         struct planlatch_text feedback, struct planlatch_error *error);
