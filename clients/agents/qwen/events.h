#pragma once

#include "clients/agents/kit/hooks/machine.h"

extern const struct session_machine qwen_machine;

bool qwen_hook_run(const char *socket, struct planlatch_error *error);
