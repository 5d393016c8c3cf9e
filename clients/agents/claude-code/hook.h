/* The ways in to a session's process: a hook, and the queries of `planlatch run`. */
#pragma once

#include "messages.h"

#include <planlatch/error.h>

struct hook_event {
    const char *name;
    int timeout_seconds;
    bool in_plugin; /* `planlatch run` needs it too, and adds it through its plugin */
};

/* Ends with an entry that has no name. */
extern const struct hook_event claude_hook_events[];

/* Handles the hook event on stdin. No failure prints an approval. */
bool claude_hook_run(const char *socket, struct planlatch_error *error);

/* Puts a CLAUDE_ASK_ query to the process of a session that has no terminal. `event` names the
 * session as a hook's input does. NULL if there is no such process. */
json_t *claude_ask_session(const char *socket, const char *query, const json_t *event);
