#include "help.h"

#include "clients/agents/registry.h"

#include <planlatch/response.h>
#include <string.h>

#define HELP_COLUMN 26

static void print_options(const struct command_option *option) {
    for (; option->name; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->argument ? option->argument : "");
        printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
        if (strcmp(option->name, "action") != 0)
            continue;
        printf("%*s one of:", HELP_COLUMN, "");
        for (int action = 1; action < PLANLATCH_ACTION_COUNT; action++)
            printf(" %s", planlatch_action_name(action));
        putchar('\n');
    }
}

static void print_overview(void) {
    puts("Usage: planlatch [COMMAND] [OPTIONS]\n\n"
         "One inbox for all that your coding agents wait for: plans, questions, "
         "permissions and turns.\n\nCommands:");
    for (const struct command *command = commands; command->name; command++)
        if (command->summary)
            printf("  %-10s %s\n", command->name, command->summary);
    puts("\nOptions:");
    print_options(common_options);
    puts("\n'planlatch COMMAND --help' says more about one command.");
}

void command_print_help(const struct command *command) {
    if (!command || !command->summary) {
        print_overview();
        return;
    }
    printf("Usage: planlatch %s [OPTIONS]%s%s\n\n%s.\n", command->name,
           command->operands ? " " : "", command->operands ? command->operands : "",
           command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    if (command_takes(command, "AGENT")) {
        AUTO_FREE char *names = agent_names(command->takes_proxies);
        printf("\nAGENT is %s.\n", names);
    }
    puts("\nOptions:");
    print_options(command->options);
    print_options(common_options);
}
