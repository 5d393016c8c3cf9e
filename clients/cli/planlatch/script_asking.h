/* What `request` and `ask` share: putting an item in the inbox for a script, and waiting. */
#pragma once

#include "clients/cli/command.h"
#include <planlatch/value.h>

bool script_check_utf8(struct planlatch_text text, const char *name, struct planlatch_error *error);

/* Prints the result, which may have no answer, and gives the exit status for one that has. */
typedef int script_reporter(const struct invocation *invocation, const json_t *result);

/* Adds --id, --session, --agent and --timeout to the params, and asks. Gives the exit status. */
int script_ask(const struct invocation *invocation, json_t *params, script_reporter *report);
