/* Reading the command line, and running the command that it names. */
#pragma once

#include "clients/base/complain.h"
#include "command_table.h"

#include <stdio.h>

struct invocation {
    const struct command *command;
    const char *socket; /* NULL for the default */
    const char *values[COMMAND_OPTIONS_MAX];
    char **repeats;  /* each argument of the repeated option; NULL-terminated */
    char **operands; /* NULL-terminated */
    int operand_count;
};

/* An option's argument, "" for a flag that was given, or NULL. */
const char *invocation_option(const struct invocation *invocation, const char *name);

/* An option's argument, or else a variable's value. NULL if that is absent or empty. */
const char *invocation_option_or_variable(const struct invocation *invocation, const char *option,
                                          const char *variable);

/* Sets params[name] to an option's argument, if it was given. */
bool invocation_put_option(json_t *params, const char *name, const struct invocation *invocation,
                           const char *option, struct planlatch_error *error);

/* Leaves *number alone if the option is absent. Complains if it is not a number in the range. */
bool invocation_number(const struct invocation *invocation, const char *name, double least,
                       double most, double *number);

typedef int command_handler(const struct invocation *invocation);

struct command_binding {
    const char *name;
    command_handler *handle;
};

/* The whole of main. A command that is not in `bindings` is handed to its own program. */
int command_main(int argc, char **argv, const struct command_binding *bindings);
