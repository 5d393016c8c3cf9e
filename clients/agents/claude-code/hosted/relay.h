/* What `planlatch run` makes of the frames between a host and Claude Code. It touches no descriptor
 * but the daemon's, so that it can be driven from a buffer. */
#pragma once

#include "clients/agents/claude-code/review.h"
#include "models.h"

/* The plan request that is in the inbox. */
struct hosted_plan {
    struct review review;
    struct buffer line; /* as Claude sent it */
    json_t *frame, *event;
    bool host_has_it;
    bool deferred; /* approved, and to be implemented once this turn has ended */
    int64_t hand_over_at;
};

struct relay {
    const char *socket;
    struct stream to_claude, to_host;
    struct models models;
    json_t *session;  /* Claude's init frame */
    json_t *outcomes; /* frames to report, once they have been passed on */
    struct hosted_plan *plan;
};

/* Fill in `socket`, `models` and the streams' descriptors first. */
void relay_init(struct relay *relay);
void relay_deinit(struct relay *relay);

/* Waits as polled_asking_wait does, and deals with whatever comes from the daemon meanwhile. */
void relay_wait(struct relay *relay, struct pollfd *others, size_t count);
