/* The answer form as a command line: the options of approve and reject, and how to run them. */
#pragma once

#include "clients/cli/command.h"
#include <planlatch/plan.h>

/* The response that the options spell out. It has only what was given, so that the daemon's
 * defaults apply, as scripts expect. */
json_t *answer_options_response(const struct invocation *invocation, bool approved,
                                struct planlatch_error *error);

/* Prints a pending plan's form, and commands that can answer this text and no other. */
void answer_options_print(const struct invocation *invocation, const json_t *record,
                          const struct planlatch_plan *plan);

/* Prints what an approval granted, and that it could have asked to defer. */
void answer_options_print_effect(const struct planlatch_plan *plan);
