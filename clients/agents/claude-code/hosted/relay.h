/* Claude Code in a stream-json pipe: what planlatch makes of the frames between it and its host. */
#pragma once

#include "state.h"

/* Fill in the members above `proxy`, and `models`, first. The proxy's `finish` releases them all.
 * The relay never reads or writes the pipes itself, so it can be driven from a buffer. */
void relay_init(struct relay *relay);

struct run_options {
    const char *plan_model; /* or NULL */
    bool asks_host;         /* else a plan that the inbox cannot settle is refused */
    bool takes_replies;
};

/* Runs the command between its host and itself, as proxy_run does. */
int claude_run(const char *socket, struct run_options options, char **command);

/* Copies stdin to stdout, and reports prompt outcomes. Gives an exit status. */
int claude_tap(const char *socket);
