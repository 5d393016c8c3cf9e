/* The settings that make Claude Code run planlatch's hooks, from the table in hook.c. */
#pragma once

#include <jansson.h>

/* {"hooks": ...}, which runs this planlatch. `socket` may be NULL. */
json_t *claude_settings(const char *socket);

/* The same for the plugin of `planlatch run`, which finds planlatch from where it is installed. */
json_t *claude_plugin_settings(void);
