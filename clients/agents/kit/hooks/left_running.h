/* The newest command that an agent has moved to the background, where it tells of that only by a
 * pid in the call's result. */
#pragma once

#include "machine.h"

/* Start from {0}. */
struct left_running {
    json_t *command; /* NULL once it has ended */
    pid_t pid;
};

/* Does nothing unless `pid` starts with a number. Either may be NULL. */
void left_running_note(struct left_running *left, const json_t *command, const char *pid);

/* Waits for its end, which an idle session then shows. `session` may be NULL. */
void left_running_look(struct left_running *left, struct session *session, struct wakeups *wakeups);
