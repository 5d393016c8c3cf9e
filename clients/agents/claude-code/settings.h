#pragma once

#include <jansson.h>

/* The `hooks` object of Claude Code's settings that runs this planlatch. `socket` may be NULL. */
json_t *claude_settings_hooks(const char *socket);
