/* The agents that planlatch knows: one for each folder here that has a descriptor.c. */
#pragma once

#include "kit/descriptor.h"

/* In the order of their names. Ends with NULL. */
extern const struct agent *const agents[];

/* By its name or its program's, as a person may type them. The error lists the names. */
const struct agent *agent_named(const char *typed, struct planlatch_error *error);

/* "claude-code or copilot". Free it. */
char *agent_names(void);

/* Its configuration folder, which may not exist. Free it. */
char *agent_folder(const struct agent *agent);

bool agent_is_installed(const struct agent *agent);

/* The descriptor's `install` on that folder, and its `settings`. They first refuse a path that an
 * agent's files could not hold. */
bool agent_install(const struct agent *agent, const char *socket, struct changes *changes,
                   struct planlatch_error *error);
json_t *agent_settings(const struct agent *agent, const char *socket,
                       struct planlatch_error *error);
