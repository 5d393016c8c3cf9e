#pragma once

#include "clients/agents/kit/hooks/machine.h"

extern const struct session_machine gemini_machine;

bool gemini_hook_run(const char *socket, struct planlatch_error *error);
