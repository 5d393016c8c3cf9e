#include "deleter.h"

#include "proto/support/deadline.h"

#include <utlist.h>

#define SLICE_MS 2
#define BATCH_ROWS 1000

static void start_order(struct deleter *deleter);
static void start_shrinking(void *context);

static void granted(void *context) {
    struct deleter *deleter = context;
    job_start(deleter->loop, &deleter->job);
}

static void run_with_lock(struct deleter *deleter, void (*run)(void *), void (*done)(void *)) {
    deleter->job = (struct job){.run = run, .done = done, .context = deleter};
    deleter->claim = (struct write_claim){.granted = granted, .context = deleter};
    write_lock_claim(deleter->lock, &deleter->claim);
}

static void finish_order(void *context) {
    struct deleter *deleter = context;
    struct delete_order *order = deleter->orders;
    DL_DELETE(deleter->orders, order);
    json_decref(deleter->deletion.ids);
    json_decref(deleter->deletion.prompt_ids);
    if (deleter->orders)
        start_order(deleter);
    order->done(order);
}

static void wipe_log(void *context) {
    struct deleter *deleter = context;
    checkpointer_wipe(deleter->checkpointer, finish_order, deleter);
}

static enum step run_slice(struct deleter *deleter,
                           enum step (*step_of)(struct deleter *, struct planlatch_error *),
                           struct planlatch_error *error) {
    int64_t deadline = deadline_in(SLICE_MS);
    enum step step;
    do {
        step = step_of(deleter, error);
        /* On a full disk, even deleting needs room first. */
        if (step == STEP_FAILED && error->code == PLANLATCH_ERROR_NOT_STORED) {
            reserve_release(&deleter->store->reserve);
            step = step_of(deleter, error);
        }
    } while (step == STEP_MORE && deadline_left(deadline));
    return step;
}

static enum step shrink_step(struct deleter *deleter, struct planlatch_error *error) {
    enum step step = deletion_shrink_step(deleter->store->writer, error);
    if (step == STEP_MORE)
        deleter->log_is_fresh = false;
    return step;
}

static void shrink(void *context) {
    struct deleter *deleter = context;
    deleter->shrinking = run_slice(deleter, shrink_step, &(struct planlatch_error){0});
}

static void shrunk(void *context) {
    struct deleter *deleter = context;
    write_lock_release(deleter->lock);
    if (deleter->shrinking == STEP_MORE && !deleter->store->stopping) {
        start_shrinking(deleter);
    } else if (deleter->shrinking == STEP_FAILED && !deleter->log_is_fresh) {
        deleter->log_is_fresh = true;
        checkpointer_wipe(deleter->checkpointer, start_shrinking, deleter);
    } else {
        indexer_wipe(deleter->indexer, wipe_log, deleter);
    }
}

static void start_shrinking(void *context) {
    run_with_lock(context, shrink, shrunk);
}

static enum step delete_step(struct deleter *deleter, struct planlatch_error *error) {
    return deletion_step(deleter->store->writer, &deleter->deletion, error);
}

static void delete_rows(void *context) {
    struct deleter *deleter = context;
    deleter->orders->result = run_slice(deleter, delete_step, &deleter->orders->error);
}

/* Before the lock is released, or a UI could hear of a new item under a deleted id first. */
static void announce_slice(struct deleter *deleter) {
    struct deletion *deletion = &deleter->deletion;
    if (json_array_size(deletion->ids) || json_array_size(deletion->prompt_ids))
        inbox_note_deleted(deleter->inbox, deletion->ids, deletion->prompt_ids);
    deleter->orders->items += (int64_t)json_array_size(deletion->ids);
    deleter->orders->plans += deletion->plans;
    deleter->orders->prompts += (int64_t)json_array_size(deletion->prompt_ids);
    json_array_clear(deletion->ids);
    json_array_clear(deletion->prompt_ids);
    deletion->plans = 0;
}

static void rows_deleted(void *context) {
    struct deleter *deleter = context;
    struct delete_order *order = deleter->orders;
    announce_slice(deleter);
    write_lock_release(deleter->lock);

    int64_t rows = order->items + order->prompts;
    if (order->result == STEP_MORE && rows < BATCH_ROWS && !deleter->store->stopping) {
        run_with_lock(deleter, delete_rows, rows_deleted);
    } else if (!rows) {
        finish_order(deleter);
    } else {
        if (order->result == STEP_FAILED) /* what did go may make room for the rest */
            order->result = STEP_MORE;
        start_shrinking(deleter);
    }
}

static void start_order(struct deleter *deleter) {
    struct delete_order *order = deleter->orders;
    order->items = order->plans = order->prompts = 0;
    deleter->deletion =
        (struct deletion){.target = order->target, .ids = json_array(), .prompt_ids = json_array()};
    deleter->log_is_fresh = false;
    run_with_lock(deleter, delete_rows, rows_deleted);
}

void deleter_submit(struct deleter *deleter, struct delete_order *order) {
    DL_APPEND(deleter->orders, order);
    if (deleter->orders == order)
        start_order(deleter);
}
