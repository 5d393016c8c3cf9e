#pragma once

#include "clients/agents/kit/descriptor.h"

/* An agent's configuration folder, which may not exist. Free it. */
char *agent_folder(const struct agent *agent);
