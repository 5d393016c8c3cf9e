/* Where this process runs, so that a UI can say so and take the person there. */
#pragma once

#include <planlatch/value.h>
#include <sys/types.h>

/* Puts into a call's params the host ($PLANLATCH_HOST, else the host name), the terminal, the
 * folder unless they name one, and that folder's repository and branch. */
void origin_add(json_t *params);

/* Puts in the prompt that led to an item: its start, if it is long, since every list carries it. */
void origin_add_prompt(json_t *params, struct planlatch_text prompt);

/* Names the process that runs the agent's commands, so that none of those can answer. That holds
 * at once, with or without a daemon. `variable` is one that the agent sets for its commands. */
void origin_set_agent(pid_t agent, const char *variable);

/* Whether that process is itself a command of another agent's. Its pane is then not its own. */
bool origin_is_nested(void);

/* Puts that process into the params of session.report. */
void origin_add_agent(json_t *params);
