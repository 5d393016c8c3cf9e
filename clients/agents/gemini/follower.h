#pragma once

#include <planlatch/error.h>

bool gemini_hook_run(const char *socket, struct planlatch_error *error);
