#include "jump.h"

#include "clients/base/program.h"
#include "proto/support/alloc.h"
#include "screen.h"

#include <string.h>

/* Both come from the agent. tmux would take more than a pane's id as a command or a format. */
static bool names_local_pane(const struct planlatch_plan *plan, const char *socket,
                             const char *pane) {
    return !word_is_remote(plan) && plan->via == PLANLATCH_VIA_CONTROL && socket[0] == '/' &&
           pane[0] == '%' && pane[1] && !pane[1 + strspn(pane + 1, "0123456789")];
}

void jump_to_pane(struct context *context, const struct planlatch_plan *plan) {
    AUTO_FREE char *socket = alloc_string(plan->request.tmux_socket);
    AUTO_FREE char *pane = alloc_string(plan->request.tmux_pane);
    if (!names_local_pane(plan, socket, pane)) {
        context_notice(context, TONE_WARNING, "This agent is not in a tmux pane on this machine.");
        return;
    }
    const char *own = getenv("TMUX");
    bool ok;
    if (own && strncmp(own, socket, strlen(socket)) == 0 && own[strlen(socket)] == ',') {
        ok = program_run((const char *[]){"tmux", "-S", socket, "select-window", "-t", pane, ";",
                                          "select-pane", "-t", pane, NULL},
                         true);
        /* For a pane in another session. With no client attached there is nobody to move. */
        program_run((const char *[]){"tmux", "-S", socket, "switch-client", "-t", pane, NULL},
                    true);
    } else {
        screen_suspend();
        ok = program_run(
            (const char *[]){"env", "-u", "TMUX", "tmux", "-S", socket, "attach", "-t", pane, NULL},
            false);
        screen_resume();
    }
    if (!ok)
        context_notice(context, TONE_BAD,
                       "tmux could not go to the agent's pane. It may have been closed.");
}
