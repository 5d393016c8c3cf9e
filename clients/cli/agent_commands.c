#include "clients/agents/claude-code/hook.h"
#include "clients/agents/claude-code/hosted/hosted.h"
#include "clients/agents/claude-code/settings.h"
#include "clients/agents/copilot/bridge.h"
#include "clients/base/complain.h"
#include "handlers.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

int command_hook(const struct invocation *invocation) {
    bool is_claude = strcasecmp(invocation->operands[0], "claude-code") == 0;
    if (!is_claude && strcasecmp(invocation->operands[0], "copilot") != 0) {
        complain("there is no hook for \"%s\"; try claude-code or copilot",
                 invocation->operands[0]);
        return EXIT_FAILURE;
    }
    if (invocation_option(invocation, "print-settings")) {
        if (!is_claude) {
            complain("Copilot takes an extension, not settings; run 'planlatch setup copilot'");
            return EXIT_FAILURE;
        }
        json_auto_t *settings =
            json_pack("{so}", "hooks", claude_settings_hooks(invocation->socket));
        json_dumpf(settings, stdout, JSON_INDENT(2));
        putchar('\n');
        return EXIT_SUCCESS;
    }
    signal(SIGPIPE, SIG_IGN);
    struct planlatch_error error;
    bool ok = is_claude ? claude_hook_run(invocation->socket, &error)
                        : copilot_bridge_run(invocation->socket, &error);
    if (!ok && getenv("PLANLATCH_DEBUG"))
        complain("%s", error.message);
    return EXIT_SUCCESS;
}

int command_run(const struct invocation *invocation) {
    return claude_run(invocation->socket, invocation_option(invocation, "plan-model"),
                      invocation->operands);
}

int command_tap(const struct invocation *invocation) {
    return claude_tap(invocation->socket);
}
