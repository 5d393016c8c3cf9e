#pragma once

#include "clients/agents/kit/descriptor.h"

agent_changer qwen_install, qwen_remove;
agent_checker qwen_check;
