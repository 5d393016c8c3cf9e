/* One process follows each session, and tells the daemon what it is doing. No hook runs on Esc, in
 * most dialogs or when Claude is killed, so hooks alone could not. */
#pragma once

#include <planlatch/error.h>

/* Leaves such a process, unless the session has one. */
bool session_watch_ensure(const char *socket, const json_t *hook_event,
                          struct planlatch_error *error);

/* Removes the session's files, which ends that process. */
void session_watch_end(const json_t *hook_event);
