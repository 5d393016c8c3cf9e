/* The reply that comments on a turn's work become. */
#pragma once

#include "proto/items/comment.h"

/* Gives a JSON string: the person's words, then each comment with its path, lines and quote. It
 * appends each to `quoted`, with that quote. `work` is NULL if the turn has no diff. */
json_t *work_comments_compose(const json_t *comments, const json_t *work,
                              struct planlatch_text words, json_t *quoted,
                              struct planlatch_error *error);
