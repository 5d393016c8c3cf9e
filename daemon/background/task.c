#include "task.h"

#include "proto/support/cleanup.h"

#include <assert.h>

static bool is_stopped(const struct task *task) {
    return uv_is_closing((const uv_handle_t *)&task->retry);
}

void task_init(struct task *task, uv_loop_t *loop, void (*start_round)(void *owner), void *owner) {
    *task = (struct task){.start_round = start_round, .owner = owner};
    uv_timer_init(loop, &task->retry);
    task->retry.data = task;
}

void task_start(struct task *task) {
    if (task->running)
        return;
    if (!is_stopped(task)) {
        uv_timer_stop(&task->retry);
        task->running = true;
        task->round_is_followed = task->follow_up != NULL;
        task->start_round(task->owner);
    } else if (task->follow_up) {
        job_start(task->retry.loop, TAKE(task->follow_up));
    }
}

void task_start_then(struct task *task, struct job *follow_up) {
    assert(!task->follow_up);
    task->follow_up = follow_up;
    task->round_is_followed = false;
    task_start(task);
}

static void retry(uv_timer_t *timer) {
    task_start(timer->data);
}

void task_end_round(struct task *task, int64_t next_in_ms, bool delays_follow_up) {
    task->running = false;
    struct job *due = task->round_is_followed && !delays_follow_up ? TAKE(task->follow_up) : NULL;
    if (!next_in_ms || is_stopped(task) || (task->follow_up && !task->round_is_followed))
        task_start(task);
    else if (next_in_ms != TASK_IS_DONE)
        uv_timer_start(&task->retry, retry, (uint64_t)next_in_ms, 0);
    if (due)
        job_start(task->retry.loop, due);
}

void task_stop(struct task *task) {
    uv_close((uv_handle_t *)&task->retry, NULL);
    task_start(task);
}
