/* A method decodes its params, asks the inbox or the store, and encodes the result. */
#pragma once

#include "peer.h"
#include "proto/fields.h"

struct call {
    struct hub *hub;
    struct peer *peer;
    json_t *id; /* NULL for a notification */
    struct fields params;
    int64_t now;
    bool waits; /* set by a method that replies later */
};

/* Gives the result, or NULL and an error. */
typedef json_t *method_handler(struct call *call, struct planlatch_error *error);

/* agent_methods.c */
method_handler method_plan_request, method_plan_cancel, method_plan_confirm, method_prompt_report,
    method_daemon_status;

/* ui_methods.c */
method_handler method_ui_register, method_plan_respond;

/* draft_methods.c */
method_handler method_draft_get, method_draft_save;

/* history_methods.c */
method_handler method_plan_list, method_plan_get, method_plan_resolve, method_prompt_list,
    method_history_delete;

/* Loads the plan that the call's requestId names. An unknown one is an error. */
bool call_load_plan(struct call *call, struct stored_plan *stored, struct planlatch_error *error);
