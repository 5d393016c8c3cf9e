/* A method decodes its params, asks the inbox or reads the store, and encodes the result. Those
 * with no prefix serve both plan.* and item.*. */
#pragma once

#include "daemon/rpc/call.h"
#include "daemon/rpc/message.h"
#include "daemon/search/search.h"

/* items.c */
method_handler method_ask, method_ui_check, method_ui_register, method_answer;

/* sessions.c */
method_handler method_session_report, method_session_list, method_session_mark_seen,
    method_session_stop, method_session_reopen, method_daemon_status;

/* blocked_prompts.c */
method_handler method_prompt_list, method_prompt_get;

/* history.c */
method_handler method_list, method_get, method_work_get, method_draft_get, method_resolve,
    method_history_delete;

/* The `limit` and `cursor` of a list, its `search`, and its result. */
struct page method_read_page(struct fields *params);
struct search_query method_read_search(struct fields *params);
json_t *method_encode_page(const char *name, const struct page *page);
