/* The words that start an agent. */
#pragma once

#include "clients/agents/kit/descriptor.h"

/* An array of strings. `session` names one to resume; it and `prompt` may be NULL. It refuses a
 * prompt that would not reach the model as it is. */
json_t *command_line_of(const struct agent *agent, const char *session, const char *prompt,
                        struct planlatch_error *error);
