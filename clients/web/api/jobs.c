#include "jobs.h"

#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <microhttpd.h>
#include <string.h>
#include <utlist.h>
#include <zlib.h>

void jobs_configure_threads(void) {
    AUTO_FREE char *size = alloc_format("%d", JOBS_AT_ONCE);
    uv_os_setenv("UV_THREADPOOL_SIZE", size);
    linux_share_heaps();
}

static void deflate_reply(struct job *job) {
    uLong length = strlen(job->reply.text), room = compressBound(length);
    AUTO_FREE char *packed = alloc_zeroed(room, 1);
    if (compress((Bytef *)packed, &room, (Bytef *)job->reply.text, length) != Z_OK)
        return;
    free(job->reply.text);
    job->reply.text = TAKE(packed);
    job->deflated_length = room;
}

static void run_on_worker(uv_work_t *work) {
    struct job *job = work->data;
    job->reply = api_run(job->call, &job->daemon, job->body);
    if (job->may_deflate && job->reply.status == MHD_HTTP_OK)
        deflate_reply(job);
}

static void on_finished(uv_work_t *work, int status) {
    (void)status;
    struct job *job = work->data;
    DL_DELETE(job->jobs->unfinished, job);
    daemon_client_deinit(&job->daemon);
    job->finished(job->owner);
}

void jobs_add(struct jobs *jobs, struct job *job) {
    job->jobs = jobs;
    job->work.data = job;
    /* The loop opens and closes the connection, so that it can interrupt it at any time between. */
    daemon_client_init(&job->daemon, jobs->socket);
    job->daemon.device = job->device;
    DL_APPEND(jobs->unfinished, job);
    uv_queue_work(jobs->loop, &job->work, run_on_worker, on_finished);
}

void jobs_finish(struct jobs *jobs) {
    struct job *job;
    DL_FOREACH (jobs->unfinished, job)
        daemon_client_interrupt(&job->daemon);
    while (jobs->unfinished)
        uv_run(jobs->loop, UV_RUN_ONCE);
}
