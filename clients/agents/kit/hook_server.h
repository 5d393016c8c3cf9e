/* For an agent whose hooks share what they know: the first one starts a process that stays with the
 * session, and every hook hands its event to that server and prints the reply. If the server dies,
 * the next hook starts another. While it is frozen, each hook gives up after five seconds. */
#pragma once

#include <planlatch/error.h>
#include <uv.h>

/* A hook that waits for its reply. */
struct hook_caller;

struct hook_server_adapter {
    /* Gives the context. `agent` is the process that ran the hook; the server ends with it. */
    void *(*start)(uv_loop_t *loop, const char *socket, pid_t agent, const json_t *event);
    /* Reply to the caller, now or later. */
    void (*take)(void *context, struct hook_caller *caller, const json_t *event);
    /* Optional: a hook has gone before its reply. */
    void (*lose)(void *context, const struct hook_caller *caller);
    /* Ten times a second, and before each event. False ends the server. */
    bool (*look)(void *context);
    /* Release all that is on the loop. */
    void (*stop)(void *context);
    /* One that the agent sets for its commands. */
    const char *variable;
};

/* `name` tells this session's server from the others of the agent. */
bool hook_server_call(const struct hook_server_adapter *adapter, const char *agent,
                      const char *name, const char *socket, const json_t *event,
                      struct planlatch_error *error);

/* Ends the hook, which prints `reply` unless that is NULL. False if there is no such hook. */
bool hook_caller_reply_new(struct hook_caller *caller, json_t *reply);
