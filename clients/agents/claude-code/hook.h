#pragma once

#include <planlatch/error.h>

/* Handles the hook event on stdin. A failure has printed nothing, so Claude carries on by itself.
 */
bool claude_hook_run(const char *socket, struct planlatch_error *error);
