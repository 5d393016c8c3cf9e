/* The session's process, for an agent that runs hooks. It alone knows the session, and only in
 * memory.
 *
 * A hook sends its event as one line, and then a blank line each second. The process echoes those,
 * and ends with the reply. */
#pragma once

#include "machine.h"

#define HOOK_SERVER_TITLE "planlatch session"
#define HOOK_SILENT_SECONDS_MAX 5

/* For the child of the first hook, whose `event` it also gets through `listener`. */
_Noreturn void hook_server_run(const struct session_machine *machine, const char *socket,
                               pid_t agent, int listener, const json_t *event);
