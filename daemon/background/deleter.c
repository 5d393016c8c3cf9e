#include "deleter.h"

#include "proto/support/deadline.h"

#include <utlist.h>

#define SLICE_MS 2
#define BATCH_ROWS 1000

static void start_order(struct deleter *deleter);
static void start_shrinking(void *context);

static struct job *next_job(struct deleter *deleter, void (*run)(void *), void (*done)(void *)) {
    deleter->job = (struct job){.run = run, .done = done, .context = deleter};
    return &deleter->job;
}

static void finish_order(void *context) {
    struct deleter *deleter = context;
    struct delete_order *order = deleter->orders;
    DL_DELETE(deleter->orders, order);
    json_decref(order->deletion.ids);
    json_decref(order->deletion.prompt_ids);
    if (deleter->orders)
        start_order(deleter);
    order->done(order);
}

static void wipe_log(void *context) {
    struct deleter *deleter = context;
    checkpointer_wipe(deleter->checkpointer, next_job(deleter, NULL, finish_order));
}

static enum step run_slice(struct deleter *deleter, enum step (*step_of)(struct deleter *)) {
    int64_t deadline = deadline_in(SLICE_MS);
    enum step step;
    do {
        step = step_of(deleter);
        /* On a full disk, even deleting needs room first. */
        if (step == STEP_FAILED && database_make_room(deleter->store->writer))
            step = step_of(deleter);
    } while (step == STEP_MORE && deadline_left(deadline));
    return step;
}

static enum step shrink_step(struct deleter *deleter) {
    enum step step = deletion_shrink_step(deleter->store->writer);
    if (step == STEP_MORE)
        deleter->log_is_fresh = false;
    return step;
}

static void shrink(void *context) {
    struct deleter *deleter = context;
    deleter->shrinking = run_slice(deleter, shrink_step);
}

static void shrunk(void *context) {
    struct deleter *deleter = context;
    if (deleter->shrinking == STEP_MORE && !deleter->store->stopping) {
        start_shrinking(deleter);
    } else if (deleter->shrinking == STEP_FAILED && !deleter->log_is_fresh) {
        deleter->log_is_fresh = true;
        checkpointer_wipe(deleter->checkpointer, next_job(deleter, NULL, start_shrinking));
    } else {
        indexer_wipe(deleter->indexer, next_job(deleter, NULL, wipe_log));
    }
}

static void start_shrinking(void *context) {
    struct deleter *deleter = context;
    job_submit(deleter->writes, next_job(deleter, shrink, shrunk));
}

static enum step delete_step(struct deleter *deleter) {
    return deletion_step(deleter->store->writer, &deleter->orders->deletion);
}

static void delete_rows(void *context) {
    struct deleter *deleter = context;
    deleter->store->writer->error = &deleter->orders->error;
    deleter->orders->result = run_slice(deleter, delete_step);
}

static void rows_deleted(void *context) {
    struct deleter *deleter = context;
    struct delete_order *order = deleter->orders;
    /* Before the next write, or a UI could hear of a new item under a deleted id first. */
    inbox_note_deleted(deleter->inbox, order->deletion.ids, order->deletion.prompt_ids);
    json_array_clear(order->deletion.ids);
    json_array_clear(order->deletion.prompt_ids);

    int64_t rows = order->deletion.items + order->deletion.prompts;
    if (order->result == STEP_MORE && rows < BATCH_ROWS && !deleter->store->stopping) {
        job_submit(deleter->writes, &deleter->job);
    } else if (!rows) {
        finish_order(deleter);
    } else {
        if (order->result == STEP_FAILED) /* what did go may make room for the rest */
            order->result = STEP_MORE;
        start_shrinking(deleter);
    }
}

static void start_order(struct deleter *deleter) {
    deleter->orders->deletion.ids = json_array();
    deleter->orders->deletion.prompt_ids = json_array();
    deleter->log_is_fresh = false;
    job_submit(deleter->writes, next_job(deleter, delete_rows, rows_deleted));
}

void deleter_submit(struct deleter *deleter, struct delete_order *order) {
    DL_APPEND(deleter->orders, order);
    if (deleter->orders == order)
        start_order(deleter);
}
