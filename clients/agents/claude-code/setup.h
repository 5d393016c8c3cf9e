#pragma once

#include "clients/agents/kit/descriptor.h"

agent_changer claude_install, claude_remove;
agent_checker claude_check;
