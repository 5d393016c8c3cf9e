#include "clients/cli/planlatch/handlers.h"
#include "clients/setup/setup.h"

int command_setup(const struct invocation *invocation) {
    return setup_run(&(struct setup_options){
        .socket = invocation->socket,
        .agents = invocation->operands,
        .remove = invocation_option(invocation, "remove"),
        .dry_run = invocation_option(invocation, "dry-run"),
        .no_service = invocation_option(invocation, "no-service"),
        .permissions = invocation_option(invocation, "permissions"),
        .replies = invocation_option(invocation, "replies"),
    });
}

int command_doctor(const struct invocation *invocation) {
    return doctor_run(invocation->socket);
}
