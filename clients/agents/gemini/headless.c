#include "headless.h"

#include "proto/support/cleanup.h"
#include "proto/support/linux_process.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

/* A hook's environment has what Gemini read from .env files, but may lack what it redacts. */
static bool is_true(pid_t gemini, const char *variable) {
    AUTO_FREE char *at_start = process_variable(gemini, variable);
    const char *value = getenv(variable) ? getenv(variable) : at_start;
    return value && strcmp(value, "true") == 0;
}

/* As yargs reads it: a letter may be one of a group, or have two dashes, and "=" may follow. */
static bool is_option(const char *argument, const char *const *names) {
    if (argument[0] != '-')
        return false;
    for (const char *letter = argument + 1; isalpha((unsigned char)*letter); letter++)
        if (*letter == names[0][0])
            return true;
    for (; argument[1] == '-' && *names; names++)
        if (strcspn(argument + 2, "=") == strlen(*names) &&
            strncmp(argument + 2, *names, strlen(*names)) == 0)
            return true;
    return false;
}

bool gemini_is_headless(pid_t gemini) {
    static const char *const prompt[] = {"p", "prompt", NULL};
    static const char *const interactive[] = {"i", "prompt-interactive", "promptInteractive", NULL};
    AUTO_FREE char **arguments = process_arguments(gemini);
    if (!arguments)
        return true;
    bool is_interactive = false, has_options = true;
    for (char **argument = arguments; *argument; argument++) {
        if (is_option(*argument, prompt))
            return true;
        has_options &= strcmp(*argument, "--") != 0;
        is_interactive |= has_options && is_option(*argument, interactive);
    }
    return !is_interactive && (!process_has_terminal(gemini, STDIN_FILENO) ||
                               !process_has_terminal(gemini, STDOUT_FILENO) ||
                               is_true(gemini, "CI") || is_true(gemini, "GITHUB_ACTIONS"));
}
