#include "clients/setup/setup.h"
#include "command.h"

static int command_setup(const struct invocation *invocation) {
    return setup_run(&(struct setup_options){
        .socket = invocation->socket,
        .agents = invocation->operands,
        .remove = invocation_option(invocation, "remove"),
        .dry_run = invocation_option(invocation, "dry-run"),
        .no_service = invocation_option(invocation, "no-service"),
        .permissions = invocation_option(invocation, "permissions"),
    });
}

static int command_doctor(const struct invocation *invocation) {
    return doctor_run(invocation->socket);
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"setup", command_setup}, {"doctor", command_doctor}, {0}};
    return command_main(argc, argv, bindings);
}
