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

/* date.c. Sets params[name] to the time that an option names, if it was given: a local date with or
 * without a time of day, an RFC 3339 time, an age such as 7d, "today", "yesterday" or "now". A
 * whole day stands for its start or, with `through_day`, for its end. */
bool date_put_option(json_t *params, const char *name, const struct invocation *invocation,
                     const char *option, bool through_day, struct planlatch_error *error);
