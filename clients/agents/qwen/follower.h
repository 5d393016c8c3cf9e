#pragma once

#include <planlatch/error.h>

bool qwen_hook_run(const char *socket, struct planlatch_error *error);
