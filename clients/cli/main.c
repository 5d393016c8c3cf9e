#include "handlers.h"

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"hook", command_hook},
        {"request", command_request},
        {0},
    };
    return command_main(argc, argv, bindings);
}
