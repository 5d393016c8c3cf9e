/* What `planlatch run` knows of the Claude Code in its pipe. */
#pragma once

#include "clients/agents/kit/proxy/proxy.h"
#include "clients/agents/kit/session/session.h"
#include "models.h"

struct relay {
    const char *socket;
    bool asks_host; /* the host asks a person, so it may get a plan that the inbox cannot settle */
    struct proxy proxy;
    struct models models;
    json_t *init_frame;
    json_t *outcomes;      /* frames to report, once they have been passed on */
    struct session *plans; /* a wait for Claude's own, and for each subagent's. It is not listed */
    json_t *deferred;      /* the event of a plan to implement once this turn has ended */
};
