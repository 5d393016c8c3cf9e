/* Starts an agent in a new window of the person's tmux server, with no shell. It is listed as a
 * session at once. Only a person may do this, which these functions check. */
#pragma once

#include "choices.h"

#include <planlatch/error.h>
#include <planlatch/value.h>

struct start_request {
    const char *socket;   /* the daemon's; NULL for the default */
    const char *agent;    /* as a person may type it */
    const char *prompt;   /* may be NULL when resuming */
    const char *folder;   /* absolute, or from the current folder */
    const char *worktree; /* a branch to work on in a new worktree of that folder; or NULL */
};

/* Gives {agent, cwd, terminal}, where the agent now runs. The error says what to do, as it does
 * when there is no tmux server. It blocks for as long as git takes to make a worktree, and then for
 * up to a second, to hear of an agent that exits at once. One that fails later leaves a failed
 * turn. */
json_t *start_agent(const struct start_request *request, struct planlatch_error *error);

/* Does so as start_agent does, and dismisses the turn. `prompt` may be NULL. */
json_t *start_resume(const char *socket, const json_t *record, const char *prompt,
                     struct planlatch_error *error);
