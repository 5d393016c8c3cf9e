/* The command line: one table drives parsing, --help and completion, in every planlatch program. */
#pragma once

#include "clients/base/complain.h"

#include <stdbool.h>
#include <stdio.h>

#define COMMAND_OPTIONS_MAX 20

struct command_option {
    const char *name;
    const char *argument; /* its name in --help, or NULL for a flag */
    const char *help;
    char letter;
};

struct command_program {
    const char *name;
    const char *packages; /* that a build needs to have it; NULL if every build has it */
};

struct command {
    const char *name;
    const char *operands; /* as shown in --help */
    int least, most;      /* how many; -1 for no limit */
    const char *summary, *details;
    const struct command_program *program; /* the sibling program that carries it out */
    struct command_option options[COMMAND_OPTIONS_MAX];
    /* Still stands for that option, although a newer one has made it ambiguous. */
    struct {
        const char *typed, *meant;
    } kept_abbreviation;
    const char *repeated_option; /* may be given more than once */
    bool ends_options_at_operand;
    bool run_by_agents; /* bad usage must not exit 2, which would block the agent */
};

/* The first is what runs when no command is named. The last has no name. */
extern const struct command commands[];
extern const struct command_option common_options[];

const struct command *command_named(const char *name);

/* Whether its operands are of this kind, such as "ID" or "AGENT". */
bool command_takes(const struct command *command, const char *operand);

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

void command_print_help(const struct command *command);
