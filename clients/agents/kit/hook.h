/* The hook transport: an agent starts a process for each event, gives it JSON on stdin, and reads
 * its reply from stdout. */
#pragma once

#include "fd_watch.h"
#include "process.h"
#include <planlatch/error.h>

/* It fails behind `planlatch acp`. */
json_t *hook_read_event(struct planlatch_error *error);

/* Prints the reply, which may be NULL. */
void hook_reply_new(json_t *reply);

/* A process that stays when the hook has gone, for what the agent tells no hook. */
struct hook_follower {
    pid_t agent;
    unsigned every_ms;
    /* It gives false to end the follower, once it has released what it put on the loop. */
    bool (*look)(void *context, uv_loop_t *loop, enum agent_process agent);
    void *context;
    const char *title; /* for process lists; NULL to look like the hook */
    void (*begin)(void *context, uv_loop_t *loop); /* optional: runs before the first look */
};

/* Forks one, which the agent neither waits for nor signals. Close every loop first. This returns in
 * the hook alone. */
bool hook_leave_follower(const struct hook_follower *follower, struct planlatch_error *error);

/* Why a hook that waits is no longer wanted. */
enum hook_dismissal {
    HOOK_SIGNALLED, /* SIGTERM, SIGINT or SIGHUP. An agent usually kills the hook soon after. */
    HOOK_ORPHANED,  /* nobody reads its stdout any more */
};

struct hook_lifeline {
    void (*listener)(void *context, enum hook_dismissal dismissal);
    void *context;
    uv_signal_t signals[3];
    struct fd_watch *output;
};

/* Fill in `listener` and `context` first. The lifeline must last until the loop has ended. */
void hook_lifeline_start(struct hook_lifeline *lifeline, uv_loop_t *loop);
void hook_lifeline_stop(struct hook_lifeline *lifeline);
