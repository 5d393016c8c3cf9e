/* Claude Code in a stream-json pipe. Both give an exit status. */
#pragma once

/* Copies stdin to stdout, and reports prompt outcomes. */
int claude_tap(const char *socket);

/* Runs the command between its host and itself. `plan_model` may be NULL. If the command dies of a
 * signal, so does this process. */
int claude_run(const char *socket, const char *plan_model, char **command);
