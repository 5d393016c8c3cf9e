/* A queue of jobs that run on libuv's threads, a few at a time. Each kind of slow work has a lane
 * of its own and there is a thread for every place in every lane, so no kind waits for another. */
#pragma once

#include <uv.h>

/* Its owner embeds it, fills in the first three members, and keeps it until `done`. */
struct job {
    void (*run)(void *context); /* on another thread */
    void (*done)(void *context);
    void *context;
    uv_work_t work;
    struct lane *lane;
    struct job *prev, *next;
};

/* Start from the first two members. */
struct lane {
    uv_loop_t *loop;
    int width;
    int running;
    struct job *queue;
};

void lane_submit(struct lane *lane, struct job *job);

/* For work that never overlaps itself, and so is a lane of one. */
void job_start(uv_loop_t *loop, struct job *job);
