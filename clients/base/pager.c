#include "pager.h"

#include "proto/support/cleanup.h"

#include <signal.h>

static FILE *pager;

static const char *pager_command(void) {
    const char *command = getenv("PLANLATCH_PAGER");
    if (!command)
        command = getenv("PAGER");
    return command ? command : "if command -v less >/dev/null; then exec less; else exec cat; fi";
}

void pager_start(void) {
    const char *command = pager_command();
    if (!*command)
        return;
    /* Quit if it fits on one screen, pass colour through, and leave the text on the screen. */
    setenv("LESS", "FRX", 0);
    setenv("LESSCHARSET", "utf-8", 0);
    pager = popen(command, "we"); // NOLINT(cert-env33-c): the user's own command line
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
