#include "clients/tui/run.h"
#include "handlers.h"

#include <unistd.h>

static int command_inbox(const struct invocation *invocation) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return command_list(invocation);
    return tui_run(invocation->socket);
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"inbox", command_inbox},
        {"list", command_list},
        {"show", command_show},
        {"approve", command_approve},
        {"reject", command_reject},
        {"watch", command_watch},
        {"prompts", command_prompts},
        {"status", command_status},
        {"export", command_export},
        {"delete", command_delete},
        {"complete", command_complete},
        {"answer", command_answer},
        {"hand-back", command_hand_back},
        {"sessions", command_sessions},
        {0},
    };
    return command_main(argc, argv, bindings);
}
