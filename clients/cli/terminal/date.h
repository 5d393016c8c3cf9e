#pragma once

#include "clients/cli/command.h"
#include <planlatch/error.h>

/* Sets params[name] to the time that an option names, if it was given: a local date with or without
 * a time of day, an RFC 3339 time, an age such as 7d, "today", "yesterday" or "now". A whole day
 * stands for its start or, with `through_day`, for its end. */
bool date_put_option(json_t *params, const char *name, const struct invocation *invocation,
                     const char *option, bool through_day, struct planlatch_error *error);
