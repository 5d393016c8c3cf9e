/* The terminal that shows a thread. The shared server does not say which that is, keeps the thread
 * when it has gone, and gives hooks the environment of the first terminal that it ever had. */
#pragma once

#include "clients/agents/kit/hooks/wakeups.h"

#define TERMINAL_SUSPECTS_MAX 64

struct terminal {
    pid_t suspects[TERMINAL_SUSPECTS_MAX];
    size_t count; /* 0 if none was found: the thread may be an editor's */
};

/* Call it when a prompt has come. It takes the Codex processes that fit best: in the thread's
 * folder, and just typed into. If only one does, this process takes that one's tmux pane. */
void terminal_find(struct terminal *terminal, const char *cwd);

/* Whether there were suspects, and all have gone. If not, the end of one wakes the process. */
bool terminal_has_gone(const struct terminal *terminal, struct wakeups *wakeups);
