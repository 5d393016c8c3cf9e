#pragma once

#include "clients/agents/kit/descriptor.h"

/* After --remove: deletes the folders that held planlatch's files for an agent, where they are now
 * empty. The home stays, and so does a folder that the agent's variable names. */
void empty_folders_remove(const struct agent *agent);
