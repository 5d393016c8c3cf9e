/* The session's process, for an agent that runs hooks. The first hook starts it, and every hook
 * hands it an event and prints the reply. It alone knows the session, and only in memory. If it
 * dies, the next hook starts another. If it stalls, a hook gives up after five seconds. */
#pragma once

#include "wakeups.h"

#include <planlatch/error.h>

/* A hook that waits for its reply. */
struct hook_caller;

/* It lasts as long as the process. */
struct hook_server {
    uv_loop_t *loop;
    const char *socket;
    pid_t agent; /* the server ends with it */
    struct wakeups *wakeups;
};

struct hook_server_adapter {
    /* Gives the context. `event` is the first hook's, and lasts. */
    void *(*start)(const struct hook_server *server, const json_t *event);
    /* Reply to the caller, now or later. */
    void (*take)(void *context, struct hook_caller *caller, const json_t *event);
    /* Optional: a hook has gone before its reply. */
    void (*lose)(void *context, const struct hook_caller *caller);
    /* Before and after each event, and at each wakeup. It names the wakeups that it still needs.
     * False ends the server. */
    bool (*look)(void *context);
    /* Release all that is on the loop. */
    void (*stop)(void *context);
    /* One that the agent sets for its commands. NULL leaves origin_set_agent to the adapter. */
    const char *variable;
};

struct hook_server_target {
    const char *agent;
    const char *name; /* tells this session's server from the others of the agent */
    const char *socket;
    const struct hook_server_adapter *adapter; /* NULL to start no server */
    pid_t process;                             /* the agent's, for a server that is started */
    bool kills_stalled;                        /* so that the next event starts another */
};

/* Gives the reply, which is empty if there is nothing to print. NULL if none came. */
json_t *hook_server_ask(const struct hook_server_target *target, const json_t *event,
                        struct planlatch_error *error);

/* All of a hook whose parent is the agent, and for which it is safe to print nothing. */
bool hook_server_call(const struct hook_server_adapter *adapter, const char *agent,
                      const char *name, const char *socket, const json_t *event,
                      struct planlatch_error *error);

/* Ends the hook, which prints `reply` unless that is NULL. False if there is no such hook. */
bool hook_caller_reply_new(struct hook_caller *caller, json_t *reply);
