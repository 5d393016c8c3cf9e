/* The stdio proxy transport: planlatch stands in the pipes between an agent and the program that
 * hosts it. An adapter sees the lines, and holds or adds some, as the owner of the two streams. */
#pragma once

#include "stream.h"

#include <planlatch/error.h>
#include <uv.h>

/* Set for its agent by a proxy that sees all of the agent's waits. */
#define PROXY_SEES_ALL_VARIABLE "PLANLATCH_PROXIED"

/* Fails behind such a proxy, so that a hook or an extension does not ask a second time. */
bool proxy_check_absent(struct planlatch_error *error);

struct proxy_adapter {
    /* Optional: runs in the agent's process, before its program starts. */
    void (*prepare_agent)(void *context);
    /* Runs each time before the loop waits, and so after whatever could be passed on has been. */
    void (*before_wait)(void *context);
    /* Optional: all of the agent's output has been seen. Release everything that is on the loop. */
    void (*finish)(void *context);
};

/* Fill in the adapter, its context and the streams' owners. The functions below do the rest. */
struct proxy {
    const struct proxy_adapter *adapter;
    void *context;
    bool is_required; /* the agent must not run behind a host without it */
    uv_loop_t loop;
    struct stream to_agent, to_host;
    bool is_told_to_end; /* by a signal, from the host or a terminal */
    bool outlived_agent; /* the host's input was still open when the agent ended */
};

/* The host has closed the agent's input, which is how it lets an agent go. */
bool proxy_host_has_closed(const struct proxy *proxy);

/* Runs the command behind this process's stdin and stdout, passes signals on to it, and gives its
 * exit status. If it dies of a signal, so does this process. On a terminal, where there is no pipe
 * to stand in, or if no proxy can be set up and none is required, this process becomes the command.
 */
int proxy_run(struct proxy *proxy, char **command);

/* Copies stdin to stdout through `to_host` alone, and gives an exit status. */
int proxy_tap(struct proxy *proxy);
