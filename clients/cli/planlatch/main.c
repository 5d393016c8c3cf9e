#include "handlers.h"

#include <uv.h>

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"hook", command_hook},
        {"request", command_request},
        {"ask", command_ask},
        {"run", command_run},
        {"tap", command_tap},
        {"acp", command_proxy},
#ifdef WITH_SETUP
        {"setup", command_setup},
        {"doctor", command_doctor},
#endif
        {0},
    };
    /* So that a session's process can take a name of its own. */
    return command_main(argc, uv_setup_args(argc, argv), bindings);
}
