/* With no dialogs, Gemini approves its own plan and then runs everything without asking. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* For a process that a hook of that Gemini's has started. In doubt it says yes, which only refuses
 * more. */
bool gemini_is_headless(pid_t gemini);
