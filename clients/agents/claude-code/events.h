/* Follows one session, in its own process: through its hooks, and through Claude's status file and
 * transcript, which alone show Esc, most dialogs and a prompt that another hook has ended. */
#pragma once

#include "clients/agents/kit/hooks/machine.h"

extern const struct session_machine claude_machine;
