/* The answer form as a command line: the options of approve and reject, and how to run them. */
#pragma once

#include "clients/cli/command.h"
#include <planlatch/plan.h>

/* The response that the options spell out. It has only what was given, so that the daemon's
 * defaults apply, as scripts expect. */
json_t *plan_options_response(const struct invocation *invocation, bool approved,
                              struct planlatch_error *error);

/* Prints a pending plan's form, and commands that can answer this text and no other. */
void plan_options_print(const struct invocation *invocation, const json_t *record,
                        const struct planlatch_plan *plan);

/* Prints what a plan's approval granted, and what else it could have asked for. */
void plan_options_print_effect(const json_t *record);
