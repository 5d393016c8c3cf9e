/* The ways in to a session's process: a hook, and the questions of `planlatch run`. */
#pragma once

#include <planlatch/error.h>

/* Set by `planlatch run` for its Claude, whose hooks then leave the asking to it. */
#define CLAUDE_HOSTED_VARIABLE "PLANLATCH_HOSTED"

struct hook_event {
    const char *name;
    int timeout_seconds;
    bool in_plugin; /* `planlatch run` needs it too, and adds it through its plugin */
};

/* Ends with an entry that has no name. */
extern const struct hook_event claude_hook_events[];

/* Handles the hook event on stdin. No failure prints an approval. */
bool claude_hook_run(const char *socket, struct planlatch_error *error);

/* Puts a CLAUDE_ASK_ question to the process of a session that has no terminal. `event` names the
 * session as a hook's input does. NULL if there is no such process. */
json_t *claude_ask_session(const char *socket, const char *question, const json_t *event);

/* These take the place of `hook_event_name`. All but the first are about the plan of `tool_use_id`,
 * and give {yes, ...}. */
#define CLAUDE_ASK_PROMPTS "planlatch.prompts" /* gives {prompts}: those that may be blocked */
#define CLAUDE_ASK_CLAIM "planlatch.claim"     /* has a hook seen it? Gives more `params` too */
#define CLAUDE_ASK_ANSWER "planlatch.answer"   /* may Claude get this `result` for `approved`? */
#define CLAUDE_ASK_APPLIED "planlatch.applied"

/* In a reply, in place of what to print: why the hook gives up. */
#define CLAUDE_FAILURE "planlatch.failure"
