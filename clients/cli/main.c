#include "handlers.h"

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"hook", command_hook},
        {"request", command_request},
        {"run", command_run},
        {"tap", command_tap},
        {0},
    };
    return command_main(argc, argv, bindings);
}
