/* Work that runs on libuv's threads, or has to wait for its turn. Waiting blocks nothing. */
#pragma once

#include <stdbool.h>
#include <uv.h>

/* Its owner embeds it, fills in the first four members, and keeps it until `done`. The functions
 * are called in this order, and any of them may be NULL. */
struct job {
    void (*begin)(void *context);
    void (*run)(void *context); /* this one alone is on another thread */
    void (*done)(void *context);
    void *context;
    uv_work_t work;
    struct job_queue *queue;
    struct job *prev, *next;
};

/* Runs its jobs in order, `width` at a time. Start from the first two members, or four. */
struct job_queue {
    uv_loop_t *loop;
    int width;
    void (*before_done)(void *context); /* of each job */
    void *context;
    int running; /* a job counts until its `done` has returned */
    bool is_starting;
    struct job *waiting;
};

/* A job with no `run` may be done by the time that these return. */
void job_submit(struct job_queue *queue, struct job *job);
void job_start(uv_loop_t *loop, struct job *job);
