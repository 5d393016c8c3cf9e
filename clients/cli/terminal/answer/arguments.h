/* The arguments of approve, answer and reject, as the answer to an item's form. */
#pragma once

#include "clients/cli/command.h"

/* Fails unless a command of this name answers such an item. */
bool arguments_check_verb(const char *command, const json_t *record, struct planlatch_error *error);

/* The `answer` of item.answer. It has only what was given, so that the daemon's defaults apply, as
 * scripts expect. */
json_t *arguments_answer(const struct invocation *invocation, const json_t *record,
                         struct planlatch_error *error);
