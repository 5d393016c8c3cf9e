/* The one table of commands, which drives parsing, --help and completion in every program. */
#pragma once

#include <stdbool.h>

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
    /* `typed`, and each shorter start of it, still stands for that option, although a newer one
     * has made it ambiguous. */
    struct {
        const char *typed, *meant;
    } kept_abbreviation;
    const char *repeated_option; /* may be given more than once */
    bool ends_options_at_operand;
    bool takes_proxies; /* its AGENT may also be one such as acp */
    bool run_by_agents; /* bad usage must not exit 2, which would block the agent */
};

/* The first is what runs when no command is named. The last has no name. */
extern const struct command commands[];
extern const struct command_option common_options[];

const struct command *command_named(const char *name);

/* Whether its operands are of this kind, such as "ID" or "AGENT". */
bool command_takes(const struct command *command, const char *operand);
