/* Starts an agent in a new window of the person's tmux server, with no shell. It is listed as a
 * session at once. Only a person may do this, which these functions check. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

struct start_request {
    const char *socket;   /* the daemon's; NULL for the default */
    const char *agent;    /* as a person may type it */
    const char *prompt;   /* may be NULL when resuming */
    const char *folder;   /* absolute, or from the current folder */
    const char *worktree; /* a branch to work on in a new worktree of that folder; or NULL */
};

/* What a UI may offer, from an array of sessions and items: {agents: [{name, title}], projects:
 * [{cwd, repo?, branch?}]}. The agents are those that are installed. The projects are those of the
 * local, unsandboxed records, the latest first. A UI must start in no other folder. */
json_t *start_choices(const json_t *records);

/* Gives {agent, cwd, terminal}, where the agent now runs. The error says what to do, as it does
 * when there is no tmux server. It blocks for as long as git takes to make a worktree, and then for
 * up to a second, to hear of an agent that exits at once. One that fails later leaves a failed
 * turn. */
json_t *start_agent(const struct start_request *request, struct planlatch_error *error);

/* Whether a record is of a turn whose agent ran here, has gone, and can take up its session again.
 */
bool start_can_resume(const json_t *record);

/* Does so as start_agent does, and dismisses the turn. `prompt` may be NULL. */
json_t *start_resume(const char *socket, const json_t *record, const char *prompt,
                     struct planlatch_error *error);
