/* Work that is done in rounds, one at a time, and tried again until it has succeeded. */
#pragma once

#include "job.h"

#define TASK_IS_DONE (-1)

struct task {
    uv_timer_t retry;
    void (*start_round)(void *owner);
    void *owner;
    bool running;
    struct job *follow_up;  /* waits for a round to end, or is NULL */
    bool round_is_followed; /* the round under way started after that began to wait */
};

void task_init(struct task *task, uv_loop_t *loop, void (*start_round)(void *owner), void *owner);

/* Starts a round, unless one is under way. */
void task_start(struct task *task);

/* The same, and starts `follow_up` after the next whole round. One may wait at a time. */
void task_start_then(struct task *task, struct job *follow_up);

/* `next_in_ms` may be TASK_IS_DONE. With `delays_follow_up`, that waits for the next round too. */
void task_end_round(struct task *task, int64_t next_in_ms, bool delays_follow_up);

/* No more rounds start. A follow-up waits only for the one under way. */
void task_stop(struct task *task);
