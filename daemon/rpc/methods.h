/* A method decodes its params, asks the inbox or reads the store, and encodes the result. */
#pragma once

#include "call.h"

/* agent_methods.c */
method_handler method_plan_request, method_plan_cancel, method_plan_confirm, method_prompt_report,
    method_daemon_status;

/* ui_methods.c */
method_handler method_ui_register, method_plan_respond, method_draft_save, method_prompt_mark_seen;

/* list_methods.c */
method_handler method_plan_list, method_prompt_list;

/* lookup_methods.c */
method_handler method_plan_get, method_plan_resolve, method_draft_get;

/* delete_method.c */
method_handler method_history_delete;
