#include "lane.h"

#include <utlist.h>

static void start_queued(struct lane *lane) {
    while (lane->queue && lane->running < lane->width) {
        struct job *job = lane->queue;
        DL_DELETE(lane->queue, job);
        lane->running++;
        job_start(lane->loop, job);
    }
}

static void run(uv_work_t *work) {
    struct job *job = work->data;
    job->run(job->context);
}

static void finish(uv_work_t *work, int status) {
    (void)status;
    struct job *job = work->data;
    if (job->lane) {
        job->lane->running--;
        start_queued(job->lane);
    }
    job->done(job->context);
}

void job_start(uv_loop_t *loop, struct job *job) {
    job->work.data = job;
    uv_queue_work(loop, &job->work, run, finish);
}

void lane_submit(struct lane *lane, struct job *job) {
    job->lane = lane;
    DL_APPEND(lane->queue, job);
    start_queued(lane);
}
