/* The session's process, for an agent that runs hooks. It alone knows the session, and only in
 * memory.
 *
 * A hook sends its event as one line, and then a blank line each second. The process echoes those,
 * and ends with the reply. */
#pragma once

#include "machine.h"

#include <planlatch/framing.h>

#define HOOK_SERVER_TITLE "planlatch session"
#define HOOK_SILENT_SECONDS_MAX 5

/* For the child of the first hook, whose `event` it also gets through `listener`. */
_Noreturn void hook_server_run(const struct session_machine *machine, const char *socket,
                               pid_t agent, int listener, const json_t *event);

/* False if the other side has gone, or has read nothing for too long. */
bool hook_line_send(int fd, const json_t *json);
void hook_line_send_blank(int fd);

/* Reads once, and sets `json` if that completes a line. False at the end. */
bool hook_line_receive(int fd, struct planlatch_framer *lines, json_t **json);
