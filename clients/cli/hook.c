#include "clients/agents/claude-code/hook.h"
#include "clients/agents/claude-code/settings.h"
#include "complain.h"
#include "handlers.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

int command_hook(const struct invocation *invocation) {
    if (strcasecmp(invocation->operands[0], "claude-code") != 0) {
        complain("there is no hook for \"%s\"; try claude-code", invocation->operands[0]);
        return EXIT_FAILURE;
    }
    if (invocation_option(invocation, "print-settings")) {
        json_auto_t *settings =
            json_pack("{so}", "hooks", claude_settings_hooks(invocation->socket));
        json_dumpf(settings, stdout, JSON_INDENT(2));
        putchar('\n');
        return EXIT_SUCCESS;
    }
    signal(SIGPIPE, SIG_IGN);
    struct planlatch_error error;
    if (!claude_hook_run(invocation->socket, &error) && getenv("PLANLATCH_DEBUG"))
        complain("%s", error.message);
    return EXIT_SUCCESS;
}
