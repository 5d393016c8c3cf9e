/* One call, from its line to its reply. Its connection takes no other line meanwhile, so calls are
 * carried out in order, and its peer outlives it. */
#pragma once

#include "peer.h"
#include "proto/fields.h"

enum call_status {
    CALL_SUCCEEDED, /* `reply` is set */
    CALL_FAILED,    /* `error` is set */
    CALL_SILENT,    /* it is over, with no reply now */
    CALL_CONTINUES, /* the method will call call_finish */
};

/* Where a method runs, and what it may use there. */
enum call_place {
    CALL_ON_LOOP,   /* what is in memory */
    CALL_WITH_LOCK, /* on the loop, with the write lock: the inbox */
    CALL_ON_READER, /* on another thread: the call's `database`, and no peer or inbox */
};

struct call;
typedef enum call_status method_handler(struct call *call);

struct call {
    struct service *service;
    struct peer *peer;
    json_t *message;
    json_t *id; /* NULL for a notification */
    struct fields params;
    enum kind among; /* what the method can see: plans for plan.*, and any kind for item.* */
    struct database *database;
    struct outgoing *reply;
    struct planlatch_error error;

    method_handler *handle;
    void (*after_read)(struct call *call); /* may be NULL; runs on the loop, before the reply */
    enum call_status status;
    struct write_claim claim;
    struct job job;
};

/* Runs the method, and finishes the call. Both JSON values are borrowed. */
void call_start(struct peer *peer, json_t *message, json_t *id, enum call_place place,
                enum kind among, method_handler *handle);

/* For a method on the loop that has found that it must read the store. */
enum call_status call_continue_on_reader(struct call *call, method_handler *handle);

/* NULL stands for a failure that has set the call's error. */
enum call_status call_return_new(struct call *call, json_t *result);

/* Sends the reply, and frees the call. */
void call_finish(struct call *call, enum call_status status);
