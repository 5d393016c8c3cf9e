/* Works out the changes that connect an agent, or that undo that, and makes none. */
#pragma once

#include "clients/agents/kit/settings/agent_setup.h"
#include "clients/agents/kit/settings/change.h"

bool installer_add(const struct agent_setup *setup, const struct installation *installation,
                   struct changes *changes, struct planlatch_error *error);
bool installer_remove(const struct agent_setup *setup, const struct installation *installation,
                      struct changes *changes, struct planlatch_error *error);
