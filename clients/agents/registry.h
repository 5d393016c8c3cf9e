/* The agents that planlatch knows: one for each folder here that has a descriptor.c. */
#pragma once

#include "clients/agents/kit/session/folder.h"

/* In the order of their names. Ends with NULL. */
extern const struct agent *const agents[];

/* By its name or its program's, as a person may type them. The error lists the names. */
const struct agent *agent_named(const char *typed, struct planlatch_error *error);

/* "claude-code, codex or copilot". A proxy, such as acp, has no program to start and no hook.
 * Free it. */
char *agent_names(bool with_proxies);

bool agent_is_installed(const struct agent *agent);

#define AUTO_INSTALLATION CLEANUP(installation_deinit)

/* Of that agent, by the first of program.h's routes from `route` on that leads to this planlatch.
 * It refuses a path that an agent's files could not hold. */
bool installation_init(struct installation *installation, const struct agent *agent,
                       const char *socket, int route, struct planlatch_error *error);
void installation_deinit(struct installation *installation);
