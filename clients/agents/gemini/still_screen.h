/* Gemini's dialogs about its model, such as "Usage limit reached", run no hook and leave no line in
 * the transcript. But a Gemini at work counts the seconds on its screen, and one at a dialog does
 * not. */
#pragma once

#include "clients/agents/kit/hooks/machine.h"

/* Lists the session as waiting while a turn is under way and its screen stands still. */
void still_screen_look(struct session *session, const struct session_process *process);
