#include "clients/agents/claude-code/hosted/relay.h"
#include "clients/agents/registry.h"
#include "clients/base/complain.h"
#include "handlers.h"

#include <signal.h>
#include <stdlib.h>

static int print_settings(const struct agent *agent, const char *socket) {
    struct planlatch_error error;
    AUTO_INSTALLATION struct installation installation = {0};
    if (!agent->settings) {
        complain("%s takes more than settings; run 'planlatch setup %s'", agent->title,
                 agent->name);
        return EXIT_FAILURE;
    }
    if (!installation_init(&installation, agent, socket, 0, &error)) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    json_auto_t *settings = agent->settings(&installation);
    json_dumpf(settings, stdout, JSON_INDENT(2));
    putchar('\n');
    return EXIT_SUCCESS;
}

int command_hook(const struct invocation *invocation) {
    struct planlatch_error error;
    const struct agent *agent = agent_named(invocation->operands[0], &error);
    if (!agent) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    if (!agent->run_hook) {
        complain("%s has no hook: %s", agent->name, agent->setup_note);
        return EXIT_FAILURE;
    }
    if (invocation_option(invocation, "print-settings"))
        return print_settings(agent, invocation->socket);
    signal(SIGPIPE, SIG_IGN);
    if (!agent->run_hook(invocation->socket, &error) && getenv("PLANLATCH_DEBUG"))
        complain("%s", error.message);
    return EXIT_SUCCESS;
}

int command_proxy(const struct invocation *invocation) {
    const struct agent *agent = agent_named(invocation->command->name, NULL);
    return agent->run_proxy(invocation->socket, invocation->operands,
                            invocation_option(invocation, "replies") != NULL);
}

int command_run(const struct invocation *invocation) {
    struct run_options options = {invocation_option(invocation, "plan-model"),
                                  invocation_option(invocation, "ask-host") != NULL,
                                  invocation_option(invocation, "replies") != NULL};
    return claude_run(invocation->socket, options, invocation->operands);
}

int command_tap(const struct invocation *invocation) {
    return claude_tap(invocation->socket);
}
