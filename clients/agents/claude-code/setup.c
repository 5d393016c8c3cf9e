#include "clients/agents/kit/settings/agent_setup.h"
#include "settings.h"

#define MANAGED                                                                                    \
    "/etc/claude-code/managed-settings.json", "/etc/claude-code/managed-settings.d/*.json"

static const char *const managed[] = {MANAGED, NULL};
static const char *const layers[] = {OWN_SETTINGS, ".claude/settings.json",
                                     ".claude/settings.local.json", MANAGED, NULL};

const struct agent_setup claude_setup = {
    .settings_name = "settings.json",
    .jsonc_extras = JSONC_BOM,
    .hooks = claude_settings,
    .obstacles = {{layers, NULL, "disableAllHooks", "true"},
                  {managed, NULL, "allowManagedHooksOnly", "true"}},
};
