/* The feedback that line comments become. */
#pragma once

#include "proto/items/comment.h"

/* Checks the comments against the plan, and gives a JSON string: the general feedback, then each
 * comment under the lines that it quotes. With an `edit`, their numbers are those of that text. */
json_t *comments_compose(const json_t *comments, struct planlatch_text plan,
                         struct planlatch_text edit, struct planlatch_text feedback,
                         struct planlatch_error *error);
