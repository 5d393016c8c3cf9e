#pragma once

#include "clients/agents/kit/descriptor.h"

agent_changer gemini_install, gemini_remove;
agent_checker gemini_check;
