/* The terminal that shows a thread. The shared server does not say which that is, keeps the thread
 * when it has gone, and gives hooks the environment of the first terminal that it ever had. */
#pragma once

#include "clients/agents/kit/hooks/wakeups.h"

#define TERMINAL_SUSPECTS_MAX 64

struct terminal {
    pid_t suspects[TERMINAL_SUSPECTS_MAX];
    size_t count; /* 0 if none was found: the thread may be an editor's */

    /* The rest is known only of a sole suspect. */
    char *lock;   /* a file that Codex deletes as it quits */
    char *opened; /* a folder that gains a file whenever any terminal opens a thread */
    struct timespec opened_at;
};

/* Call it when a prompt has come. It takes the Codex processes that fit best: in the thread's
 * folder, and just typed into. If only one does, this process takes that one's tmux pane. */
void terminal_find(struct terminal *terminal, const char *cwd);

/* For a Codex that runs its thread by itself. */
void terminal_set(struct terminal *terminal, pid_t codex);

void terminal_deinit(struct terminal *terminal);

/* Whether there were suspects, and all have gone. If not, the end of one wakes the process. */
bool terminal_has_gone(const struct terminal *terminal, struct wakeups *wakeups);

/* Whether it went by a signal, as far as that shows: a kill, or its window's closing. */
bool terminal_was_cut_off(const struct terminal *terminal);

/* Whether it has surely just left this thread for a new one, by /clear, /new or /fork. Codex itself
 * takes a minute to say so. The next thread that any terminal opens wakes the process. */
bool terminal_has_moved_on(struct terminal *terminal, struct wakeups *wakeups);
