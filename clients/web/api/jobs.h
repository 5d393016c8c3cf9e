/* API calls, carried out on libuv's worker threads. JOBS_AT_ONCE of them run side by side, and any
 * more wait their turn. Calls have no order among themselves, so the page sends a change only once
 * it has the reply to the one before. */
#pragma once

#include "api.h"

#include <uv.h>

#define JOBS_AT_ONCE 32

/* `socket` is the daemon's, or NULL for the default. */
struct jobs {
    uv_loop_t *loop;
    const char *socket;
    struct job *unfinished;
};

/* Its owner fills in the first six members, and leaves it alone from jobs_add until `finished`
 * is called on the loop. The reply is then the owner's. */
struct job {
    const struct api_call *call;
    struct planlatch_text body;
    const char *device; /* NULL on this machine */
    bool may_deflate;
    void (*finished)(void *owner);
    void *owner;
    struct api_reply reply;
    size_t deflated_length; /* of the reply's text, or 0 if that is plain */

    struct jobs *jobs;
    struct daemon_client daemon;
    uv_work_t work;
    struct job *prev, *next;
};

/* Sizes libuv's pool through the environment, so call it before any thread is started. */
void jobs_configure_threads(void);

void jobs_add(struct jobs *jobs, struct job *job);

/* Cuts the jobs off from the daemon, and runs the loop until all have finished. */
void jobs_finish(struct jobs *jobs);
