/* One call, from its line to its reply. Its connection takes no other line meanwhile, so calls are
 * carried out in order, and its peer outlives it. */
#pragma once

#include "peer.h"
#include "proto/fields.h"

struct call;

/* Gives the result. Otherwise it gives NULL, and has set `error`, `reply` or `continues`. */
typedef json_t *method_handler(struct call *call);

enum access {
    FOR_AGENTS,
    FOR_CONTROL,
    FOR_REGISTERED,
};

/* It has one of the four functions, which says where it runs and what it may use there. */
struct method {
    const char *name;
    enum access access;
    method_handler *on_loop;   /* what is in memory */
    method_handler *on_reader; /* on another thread: the call's `database`, and no peer or inbox */
    method_handler *as_writer; /* on the loop, in the queue of writes: the inbox */
    inbox_method *in_inbox;    /* the same, where the inbox does all of it */
    const char *agent_cannot;  /* what it does, if that is only for a person */
};

struct call {
    const struct method *method;
    struct service *service;
    struct peer *peer;
    json_t *message;
    char *id; /* as JSON text; NULL if no reply is due, as for a notification */
    struct fields params;
    enum kind among; /* what the method can see: plans for plan.*, and any kind for item.* */
    struct database *database;
    struct outgoing *reply;
    struct planlatch_error error;
    bool continues; /* the method will call call_finish */

    method_handler *read;
    void (*after_read)(struct call *call); /* may be NULL; runs on the loop, before the reply */
    struct job job;
};

/* Runs the method, and finishes the call. It takes over the line's id. */
void call_start(struct peer *peer, struct parsed_line *line, const struct method *method);

struct inbox_call call_for_inbox(struct call *call);

/* For a method on the loop that has found that it must read the store. Gives NULL. */
json_t *call_continue_on_reader(struct call *call, method_handler *read);

/* Makes `reply` of a result, which it takes over, for a method that has members to add to it. */
struct outgoing *call_set_reply(struct call *call, json_t *result);

/* Sends `reply`, or else the error, and frees the call. */
void call_finish(struct call *call);
