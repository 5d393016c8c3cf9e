/* Claude Code in a stream-json pipe. Both give an exit status. */
#pragma once

#include <stdbool.h>

/* Copies stdin to stdout, and reports prompt outcomes. */
int claude_tap(const char *socket);

/* Runs the command between its host and itself. `plan_model` may be NULL. A plan that the inbox
 * cannot settle is refused, unless `asks_host`. If the command dies of a signal, so does this
 * process. */
int claude_run(const char *socket, const char *plan_model, bool asks_host, char **command);
