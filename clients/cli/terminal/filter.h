#pragma once

#include "clients/cli/command.h"
#include <planlatch/error.h>

/* The params of plan.list for a command's filter options. `state` applies unless --state is given.
 */
json_t *filter_params(const struct invocation *invocation, const char *state,
                      struct planlatch_error *error);
