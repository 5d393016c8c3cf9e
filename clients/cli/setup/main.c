#include "clients/cli/planlatch/handlers.h"

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"setup", command_setup}, {"doctor", command_doctor}, {0}};
    return command_main(argc, argv, bindings);
}
