/* What `planlatch run` makes of the frames between a host and Claude Code: the adapter of the kit's
 * proxy. It never reads or writes the pipes itself, so that it can be driven from a buffer. */
#pragma once

#include "clients/agents/kit/proxy/proxy.h"
#include "models.h"

#include <sys/queue.h>

struct relay {
    const char *socket;
    bool
        asks_host; /* the host asks a person, and so may have a plan that the inbox cannot settle */
    struct proxy proxy;
    struct models models;
    json_t *session;                /* Claude's init frame */
    json_t *outcomes;               /* frames to report, once they have been passed on */
    LIST_HEAD(, hosted_plan) plans; /* the session's own, and one for each subagent */
};

/* Fill in `socket`, `asks_host` and `models` first. The proxy's `finish` releases them all. */
void relay_init(struct relay *relay);
