/* A turn's work, for the commands that show it and comment on it. */
#pragma once

#include "clients/cli/command.h"

/* What work.get gives. It waits a few seconds for a diff that is still to come, and keeps *turn up
 * to date. */
json_t *work_read(const struct invocation *invocation, json_t **turn,
                  struct planlatch_error *error);

/* `show --diff`. Gives the exit status. */
int work_show_diff(const struct invocation *invocation, json_t **turn);
