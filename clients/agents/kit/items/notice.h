/* An item's `notice`: what the person should know before answering. */
#pragma once

#include <planlatch/value.h>

/* Puts a sentence of planlatch's ahead of any that `params` have. */
void notice_add(json_t *params, const char *sentence);

/* Adds what the model says that a call does, if it says anything. That decides nothing and may be
 * false, so it is quoted on one line, and is no part of the detail. */
void notice_add_claim(json_t *params, struct planlatch_text description);
