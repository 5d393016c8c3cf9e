#include "settings.h"

#include "clients/base/program.h"
#include "decision.h"
#include "events.h"

json_t *claude_settings_hooks(const char *socket) {
    AUTO_FREE char *program = program_path("planlatch");
    json_t *hooks = json_object();
    for (const struct hook_event *event = claude_hook_events; event->name; event++) {
        /* With `args`, Claude starts the program itself: no shell, and so no quoting. */
        json_t *hook = json_pack("{ss ss s[ss s*s*] si}", "type", "command", "command", program,
                                 "args", "hook", CLAUDE_AGENT, socket ? "--socket" : NULL, socket,
                                 "timeout", event->timeout_seconds);
        json_object_set_new(hooks, event->name,
                            json_pack("[{ss* s[o]}]", "matcher",
                                      event->plan_tool_only ? CLAUDE_PLAN_TOOL : NULL, "hooks",
                                      hook));
    }
    return hooks;
}
