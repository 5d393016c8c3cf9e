#pragma once

#include "clients/agents/kit/descriptor.h"

agent_changer codex_install, codex_remove;
agent_checker codex_check;
