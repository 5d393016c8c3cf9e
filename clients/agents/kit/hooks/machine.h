/* What an agent that runs hooks gives its session's process: a state machine that takes the agent's
 * events, and acts through session.h and its hooks' replies. It has no socket or clock of its own.
 */
#pragma once

#include "clients/agents/kit/session/session.h"
#include "wakeups.h"

/* A hook that waits for its reply. */
struct hook_caller;

/* It lasts as long as the process. */
struct session_process {
    uv_loop_t *loop;
    const char *socket;
    pid_t agent; /* the process ends with it */
    struct wakeups *wakeups;
};

struct session_machine {
    /* Gives the context. `event` is the first hook's, and lasts. */
    void *(*start)(const struct session_process *process, const json_t *event);
    /* Reply to the caller, now or later. */
    void (*take)(void *context, struct hook_caller *caller, const json_t *event);
    /* Optional: a hook has gone before its reply. */
    void (*lose)(void *context, const struct hook_caller *caller);
    /* Before and after each event, and at each wakeup. It names the wakeups that it still needs.
     * False ends the process. */
    bool (*look)(void *context);
    /* Release all that is on the loop. */
    void (*stop)(void *context);
    /* One that the agent sets for its commands. NULL leaves origin_set_agent to the machine. */
    const char *variable;
};

/* Ends the hook, which prints `reply` unless that is NULL. False if there is no such hook. */
bool hook_caller_reply_new(struct hook_caller *caller, json_t *reply);
