/* Where this process runs, so that a UI can say so and take the person there. */
#pragma once

#include <planlatch/value.h>

/* Puts into a call's params the host ($PLANLATCH_HOST, else the host name), the terminal, the
 * folder unless they name one, and that folder's repository and branch. */
void origin_add(json_t *params);

/* Puts in the prompt that led to an item: its start, if it is long, since every list carries it. */
void origin_add_prompt(json_t *params, struct planlatch_text prompt);
