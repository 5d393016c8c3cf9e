#include "command.h"

#include "clients/base/complain.h"
#include "clients/base/system/program.h"
#include "help.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

/* getopt_long gives this plus an option's index, clear of every letter. */
#define FIRST_INDEX 256
#define ABBREVIATION_MAX 4
#define OPTIONS_MAX (COMMAND_OPTIONS_MAX + 4 + ABBREVIATION_MAX)

const char *invocation_option(const struct invocation *invocation, const char *name) {
    const struct command_option *options = invocation->command->options;
    for (size_t i = 0; options[i].name; i++)
        if (strcmp(options[i].name, name) == 0)
            return invocation->values[i];
    return NULL;
}

const char *invocation_option_or_variable(const struct invocation *invocation, const char *option,
                                          const char *variable) {
    const char *value = invocation_option(invocation, option);
    value = value ? value : getenv(variable);
    return value && *value ? value : NULL;
}

bool invocation_put_option(json_t *params, const char *name, const struct invocation *invocation,
                           const char *option, struct planlatch_error *error) {
    const char *value = invocation_option(invocation, option);
    if (value && json_object_set_new(params, name, json_string(value)) < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "--%s is not UTF-8 text",
                              option);
    return true;
}

bool invocation_number(const struct invocation *invocation, const char *name, double least,
                       double most, double *number) {
    const char *text = invocation_option(invocation, name);
    if (!text)
        return true;
    char *end;
    *number = strtod(text, &end);
    if (end != text && !*end && *number >= least && *number <= most)
        return true;
    complain("--%s must be a number from %.10g to %.10g, not \"%s\"", name, least, most, text);
    return false;
}

static _Noreturn void exit_bad_usage(const struct command *command) {
    fprintf(stderr, "Try 'planlatch %s%s--help'.\n", command ? command->name : "",
            command ? " " : "");
    exit(command && command->run_by_agents ? EXIT_FAILURE : EXIT_USAGE);
}

struct getopt_tables {
    const struct command_option *options[OPTIONS_MAX];
    struct option names[OPTIONS_MAX];
    char letters[2 * OPTIONS_MAX + 2];
    char abbreviations[ABBREVIATION_MAX][ABBREVIATION_MAX + 1];
    int count;
};

static void add_options(struct getopt_tables *tables, const struct command_option *option) {
    for (; option->name; option++, tables->count++) {
        tables->options[tables->count] = option;
        tables->names[tables->count] =
            (struct option){option->name, option->argument ? required_argument : no_argument, NULL,
                            FIRST_INDEX + tables->count};
        char *end = strchr(tables->letters, '\0');
        if (option->letter)
            *end++ = option->letter;
        if (option->letter && option->argument)
            *end = ':';
    }
}

static void add_abbreviation(struct getopt_tables *tables, const char *abbreviation,
                             const char *name) {
    const struct option *meant = tables->names;
    while (meant->name && strcmp(meant->name, name) != 0)
        meant++;
    for (int i = 0; i < ABBREVIATION_MAX && abbreviation[i]; i++) {
        const char *typed = memcpy(tables->abbreviations[i], abbreviation, (size_t)i + 1);
        tables->names[tables->count + i] = (struct option){typed, meant->has_arg, NULL, meant->val};
    }
}

static int index_of(const struct getopt_tables *tables, int found) {
    for (int i = 0; i < tables->count; i++)
        if (found == FIRST_INDEX + i || found == tables->options[i]->letter)
            return i;
    return -1;
}

static bool is_repeated(const struct command *command, const struct command_option *option) {
    return command && command->repeated_option &&
           strcmp(command->repeated_option, option->name) == 0;
}

static void take_option(struct invocation *invocation, const struct command_option *option,
                        int index) {
    if (strcmp(option->name, "help") == 0) {
        command_print_help(invocation->command);
        exit(EXIT_SUCCESS);
    } else if (strcmp(option->name, "version") == 0) {
        puts("planlatch " PLANLATCH_VERSION);
        exit(EXIT_SUCCESS);
    } else if (strcmp(option->name, "socket") == 0) {
        invocation->socket = optarg;
    } else if (is_repeated(invocation->command, option)) {
        char **end = invocation->repeats;
        while (*end)
            end++;
        *end = optarg;
    } else if (option->argument && invocation->values[index]) {
        complain("--%s is given twice", option->name);
        exit_bad_usage(invocation->command);
    } else {
        invocation->values[index] = option->argument ? optarg : "";
    }
}

/* With no command yet, this reads the common options in front of its name. */
static void parse_options(struct invocation *invocation, int argc, char **argv) {
    const struct command *command = invocation->command;
    struct getopt_tables tables = {0};
    if (!command || command->ends_options_at_operand)
        tables.letters[0] = '+';
    if (command)
        add_options(&tables, command->options);
    add_options(&tables, common_options);
    if (command && command->kept_abbreviation.typed)
        add_abbreviation(&tables, command->kept_abbreviation.typed,
                         command->kept_abbreviation.meant);

    argv[0] = "planlatch"; /* for getopt's own messages */
    optind = 0;
    for (int found; (found = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        int index = index_of(&tables, found);
        if (index < 0)
            exit_bad_usage(command);
        take_option(invocation, tables.options[index], index);
    }
    invocation->operands = argv + optind;
    invocation->operand_count = argc - optind;
}

static const struct command *find_command(const char *name) {
    const struct command *command = command_named(name);
    if (!command) {
        complain("there is no command \"%s\"", name);
        exit_bad_usage(NULL);
    }
    return command;
}

static void parse(struct invocation *invocation, int argc, char **argv) {
    parse_options(invocation, argc, argv);
    char **words = invocation->operands;
    if (!words[0]) {
        invocation->command = &commands[0];
        return;
    }
    if (strcmp(words[0], "help") == 0) {
        command_print_help(words[1] ? find_command(words[1]) : NULL);
        exit(EXIT_SUCCESS);
    }
    const struct command *command = invocation->command = find_command(words[0]);
    parse_options(invocation, invocation->operand_count, words);
    if (invocation->operand_count < command->least) {
        complain("%s needs %s%s", command->name, command->operands,
                 command_takes(command, "SESSION") ? "; 'planlatch sessions' shows the ids"
                 : command_takes(command, "ID") && command->least == 1
                     ? "; 'planlatch list' shows the ids"
                     : "");
        exit_bad_usage(command);
    }
    if (command->most >= 0 && invocation->operand_count > command->most) {
        complain("unexpected argument \"%s\"", invocation->operands[command->most]);
        exit_bad_usage(command);
    }
}

static int hand_over(const struct command *command, char **argv) {
    AUTO_FREE char *path = program_path(command->program->name);
    execv(path, argv);
    if (errno == ENOENT && command->program->packages)
        complain("'%s' needs %s, which this build of planlatch lacks. To get it, install these "
                 "Debian packages, and build again: %s",
                 command->name, command->program->name, command->program->packages);
    else
        complain("cannot run %s: %s; reinstall planlatch", path, strerror(errno));
    return EXIT_FAILURE;
}

int command_main(int argc, char **argv, const struct command_binding *bindings) {
    alloc_guard_json();
    /* Parsing rearranges its arguments, and another program may need them as they were. */
    AUTO_FREE char **words = alloc_zeroed((size_t)argc + 1, sizeof *words);
    memcpy(words, argv, (size_t)argc * sizeof *words);
    AUTO_FREE char **repeats = alloc_zeroed((size_t)argc + 1, sizeof *repeats);
    struct invocation invocation = {.repeats = repeats};
    parse(&invocation, argc, words);

    while (bindings->name && strcmp(bindings->name, invocation.command->name) != 0)
        bindings++;
    if (!bindings->name)
        return hand_over(invocation.command, argv);
    int status = bindings->handle(&invocation);
    if (fflush(stdout) != 0 && errno != EPIPE && !invocation.command->run_by_agents) {
        complain("cannot write the output: %s", strerror(errno));
        return status ? status : EXIT_FAILURE;
    }
    return status;
}
