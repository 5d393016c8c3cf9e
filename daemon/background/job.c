#include "job.h"

#include <utlist.h>

/* Most jobs end as they are started. The flag turns that recursion into this loop. */
static void start_waiting(struct job_queue *queue) {
    if (queue->is_starting)
        return;
    queue->is_starting = true;
    while (queue->waiting && queue->running < queue->width) {
        struct job *job = queue->waiting;
        DL_DELETE(queue->waiting, job);
        queue->running++;
        job_start(queue->loop, job);
    }
    queue->is_starting = false;
}

static void run(uv_work_t *work) {
    struct job *job = work->data;
    job->run(job->context);
}

static void finish(uv_work_t *work, int status) {
    (void)status;
    struct job *job = work->data;
    struct job_queue *queue = job->queue;
    if (queue && queue->before_done)
        queue->before_done(queue->context);
    if (job->done)
        job->done(job->context);
    if (queue) {
        queue->running--;
        start_waiting(queue);
    }
}

void job_start(uv_loop_t *loop, struct job *job) {
    job->work.data = job;
    if (job->begin)
        job->begin(job->context);
    if (job->run)
        uv_queue_work(loop, &job->work, run, finish);
    else
        finish(&job->work, 0);
}

void job_submit(struct job_queue *queue, struct job *job) {
    job->queue = queue;
    DL_APPEND(queue->waiting, job);
    start_waiting(queue);
}
