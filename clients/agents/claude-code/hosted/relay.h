/* Claude Code in a stream-json pipe: what planlatch makes of the frames between it and its host. */
#pragma once

#include "state.h"

/* Fill in `socket`, `asks_host` and `models` first. The proxy's `finish` releases them all. The
 * relay never reads or writes the pipes itself, so it can be driven from a buffer. */
void relay_init(struct relay *relay);

/* Runs the command between its host and itself, as proxy_run does. `plan_model` may be NULL. A plan
 * that the inbox cannot settle is refused, unless `asks_host`. */
int claude_run(const char *socket, const char *plan_model, bool asks_host, char **command);

/* Copies stdin to stdout, and reports prompt outcomes. Gives an exit status. */
int claude_tap(const char *socket);
