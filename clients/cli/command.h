/* The command line: one table drives parsing, --help and completion, in every planlatch program. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum exit_status {
    EXIT_REJECTED = 1, /* from request; for other commands, a failure with no status of its own */
    EXIT_USAGE = 2,
    EXIT_ENDED = 3,
    EXIT_NO_DAEMON = 4,
    EXIT_EXIT_ONLY = 5,
};

#define COMMAND_OPTIONS_MAX 16

struct command_option {
    const char *name;
    const char *argument; /* its name in --help, or NULL for a flag */
    const char *help;
    char letter;
};

struct command {
    const char *name;
    const char *operands; /* as shown in --help */
    int least, most;      /* how many; -1 for no limit */
    const char *summary, *details;
    const char *program; /* the sibling program that carries it out */
    struct command_option options[COMMAND_OPTIONS_MAX];
    bool ends_options_at_operand;
    bool run_by_agents; /* bad usage must not exit 2, which would block the agent */
};

/* The first is what runs when no command is named. The last has no name. */
extern const struct command commands[];
extern const struct command_option common_options[];

const struct command *command_named(const char *name);

struct invocation {
    const struct command *command;
    const char *socket; /* NULL for the default */
    const char *values[COMMAND_OPTIONS_MAX];
    char **operands; /* NULL-terminated */
    int operand_count;
};

/* An option's argument, "" for a flag that was given, or NULL. */
const char *invocation_option(const struct invocation *invocation, const char *name);

/* Leaves *number alone if the option is absent. Complains if it is not a number in the range. */
bool invocation_number(const struct invocation *invocation, const char *name, double least,
                       double most, double *number);

/* A protocol name as it may have been typed: "Exit-Only" gives exit_only. Free it. */
char *command_word_as_meant(const char *typed);

typedef int command_handler(const struct invocation *invocation);

struct command_binding {
    const char *name;
    command_handler *handle;
};

/* The whole of main. A command that is not in `bindings` is handed to its own program. */
int command_main(int argc, char **argv, const struct command_binding *bindings);

void command_print_help(const struct command *command);
