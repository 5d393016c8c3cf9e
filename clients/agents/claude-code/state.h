/* All that is known of a session. It is in the memory of the session's process, and nowhere else.
 */
#pragma once

#include "clients/agents/claude-code/mod/mod.h"
#include "clients/agents/claude-code/turns/progress.h"
#include "clients/agents/claude-code/turns/turn_step.h"
#include "clients/agents/kit/hooks/line_tail.h"
#include "clients/agents/kit/hooks/machine.h"

struct claude {
    const struct session_process *process;
    struct session *session; /* NULL once it has ended */
    struct turn turn;
    struct progress progress;
    struct mod mod;
    LIST_HEAD(, agent_plan) plans;

    char *status_path;
    json_t *status; /* that file, as it was last read whole */
    enum claude_activity activity;

    struct line_tail transcript; /* it has a path only while something is looked for there */
    bool began_mid_turn;         /* after a process that died, until the batch of calls has ended */
    int64_t hook_at;             /* when the newest hook came, on the wall clock */
    int64_t leaves_at;           /* once the session has ended */
};

static inline int64_t claude_now(const struct claude *claude) {
    return wakeups_now(claude->process->wakeups);
}

/* A `due` of 0 is never. */
static inline void claude_wake_at(const struct claude *claude, int64_t due) {
    if (due)
        wakeups_in(claude->process->wakeups, due - claude_now(claude));
}

/* For a change that came from the inbox, and so with no look after it. */
static inline void claude_look_again(const struct claude *claude) {
    wakeups_in(claude->process->wakeups, 0);
}
