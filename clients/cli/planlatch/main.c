#include "clients/agents/start/window.h"
#include "handlers.h"

#include <uv.h>

static int command_window(const struct invocation *invocation) {
    return window_run(invocation->operands[0]);
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"hook", command_hook},
        {"request", command_request},
        {"ask", command_ask},
        {"run", command_run},
        {"tap", command_tap},
        {"acp", command_proxy},
        {"window", command_window},
#ifdef WITH_SETUP
        {"setup", command_setup},
        {"doctor", command_doctor},
#endif
        {0},
    };
    /* So that a session's process can take a name of its own. */
    return command_main(argc, uv_setup_args(argc, argv), bindings);
}
