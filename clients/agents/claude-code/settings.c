#include "settings.h"

#include "clients/agents/kit/settings/hook_settings.h"
#include "decision.h"
#include "hook.h"

json_t *claude_hook_arguments(const char *socket) {
    return json_pack("[ss s*s*]", "hook", CLAUDE_AGENT, socket ? "--socket" : NULL, socket);
}

static void add_hook(json_t *hooks, const struct hook_event *event, const char *program,
                     const char *socket) {
    /* With `args`, Claude starts the program itself: no shell, and so no quoting. */
    json_t *hook = json_pack("{ss ss so si}", "type", "command", "command", program, "args",
                             claude_hook_arguments(socket), "timeout", event->timeout_seconds);
    hook_settings_put_new(hooks, event->name, NULL, hook);
}

json_t *claude_settings(const struct installation *installation) {
    json_t *hooks = json_object();
    for (const struct hook_event *event = claude_hook_events; event->name; event++)
        add_hook(hooks, event, installation->program, installation->socket);
    return json_pack("{so}", "hooks", hooks);
}

json_t *claude_plugin_settings(void) {
    json_t *hooks = json_object();
    for (const struct hook_event *event = claude_hook_events; event->name; event++)
        if (event->in_plugin)
            add_hook(hooks, event, "${CLAUDE_PLUGIN_ROOT}/../../../bin/planlatch", NULL);
    return json_pack("{so}", "hooks", hooks);
}
