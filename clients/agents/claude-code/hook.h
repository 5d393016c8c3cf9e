#pragma once

#include <planlatch/error.h>
#include <sys/types.h>

/* Handles the hook event on stdin. No failure prints an approval. */
bool claude_hook_run(const char *socket, struct planlatch_error *error);

/* The Claude Code that started this hook, or 0 if it did not say. */
pid_t claude_process(void);
