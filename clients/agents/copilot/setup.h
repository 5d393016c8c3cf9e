#pragma once

#include "clients/agents/kit/descriptor.h"

agent_changer copilot_install, copilot_remove;
agent_checker copilot_check;
