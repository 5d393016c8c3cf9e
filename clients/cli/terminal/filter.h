#pragma once

#include "clients/cli/command.h"
#include "proto/items/kind.h"

/* KIND_ANY unless --kind names one. */
bool filter_kind(const struct invocation *invocation, enum kind *kind,
                 struct planlatch_error *error);

/* The params of item.list for a command's filter options. `state` applies unless --state is given.
 */
json_t *filter_params(const struct invocation *invocation, const char *state,
                      struct planlatch_error *error);

/* A script that approves plans must not start to approve commands, so it gets only plans unless it
 * gives --kind. */
void filter_default_to_plans(json_t *params, const struct invocation *invocation);
