/* The settings that make Claude Code run planlatch's hooks, from the table in hook.c. */
#pragma once

#include "clients/agents/kit/settings/agent_setup.h"

/* Those that make planlatch run a hook. `socket` may be NULL. */
json_t *claude_hook_arguments(const char *socket);

/* {"hooks": ...} */
json_t *claude_settings(const struct installation *installation);

/* The same for the plugin of `planlatch run`, which finds planlatch from where it is installed. */
json_t *claude_plugin_settings(void);
