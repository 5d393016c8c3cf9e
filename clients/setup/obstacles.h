#pragma once

#include "clients/agents/kit/settings/agent_setup.h"

/* Fails, and names the cause, if something would keep what is installed from working. */
bool obstacles_check(const struct agent_setup *setup, const struct installation *installation,
                     struct planlatch_error *error);
