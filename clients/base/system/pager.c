#include "pager.h"

#include "proto/support/alloc.h"

#include <signal.h>

static FILE *pager;

static const char *pager_command(void) {
    const char *command = getenv("PLANLATCH_PAGER");
    if (!command)
        command = getenv("PAGER");
    return command ? command : "less 2>/dev/null";
}

void pager_start(void) {
    const char *command = pager_command();
    if (!*command)
        return;
    /* Quit if it fits on one screen, pass colour through, and leave the text on the screen. */
    const char *own_flags = getenv("LESS");
    AUTO_FREE char *flags = own_flags ? alloc_format("-R %s", own_flags) : alloc_format("FRX");
    setenv("LESS", flags, 1);
    setenv("LESSCHARSET", "utf-8", 0);
    /* The shell gives these statuses for a program that it cannot run. */
    AUTO_FREE char *script = alloc_format("%s\ncase $? in 126 | 127) exec cat; esac", command);
    pager = popen(script, "we"); // NOLINT(cert-env33-c): the user's own command line
    if (!pager)
        return;
    dup2(fileno(pager), STDOUT_FILENO);
    /* Leaving early would give the terminal back to the shell while the pager has it. */
    signal(SIGINT, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}

void pager_finish(void) {
    if (!pager)
        return;
    fflush(stdout);
    close(STDOUT_FILENO);
    pclose(TAKE(pager));
}
