#pragma once

#include <planlatch/error.h>

/* Handles the hook event on stdin. No failure prints an approval. */
bool claude_hook_run(const char *socket, struct planlatch_error *error);
