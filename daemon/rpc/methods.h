/* A method decodes its params, asks the inbox or reads the store, and encodes the result. */
#pragma once

#include "call.h"
#include "daemon/search/search.h"

/* Those with no prefix serve both plan.* and item.*. */

/* agent_methods.c */
method_handler method_ask, method_cancel, method_confirm, method_item_mark, method_prompt_report,
    method_daemon_status;

/* ui_methods.c */
method_handler method_ui_register, method_plan_respond, method_item_answer, method_draft_save,
    method_prompt_mark_seen;

/* The `answeredBy` of a call's answer: the params' `by`, else the name that the peer gave. */
json_t *method_answered_by(struct call *call);

/* session_methods.c */
method_handler method_session_report, method_session_list, method_session_mark_seen,
    method_ui_check;

/* list_methods.c */
method_handler method_list;

/* The `limit` and `cursor` of a list, and its result. */
struct page method_read_page(struct fields *params);
json_t *method_encode_page(const char *name, const struct page *page);

/* The `search` of a list. Its filters are added to `filters`. */
struct search_query method_read_search(struct fields *params, struct filters *filters);

/* prompt_methods.c */
method_handler method_prompt_list, method_prompt_get;

/* lookup_methods.c */
method_handler method_get, method_resolve, method_draft_get;

/* delete_method.c */
method_handler method_history_delete;
