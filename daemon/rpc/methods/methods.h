/* A method decodes its params, asks the inbox or reads the store, and encodes the result. Those
 * with no prefix serve both plan.* and item.*. */
#pragma once

#include "daemon/rpc/call.h"
#include "daemon/rpc/message.h"
#include "daemon/search/search.h"

/* asking.c */
method_handler method_ask, method_cancel, method_confirm, method_item_mark;

/* answering.c */
method_handler method_ui_check, method_ui_register, method_plan_respond, method_item_answer,
    method_draft_save, method_draft_get;

/* The `answeredBy` of a call's answer: the params' `by`, else the name that the peer gave. */
json_t *method_answered_by(struct call *call);

/* sessions.c */
method_handler method_session_report, method_session_list, method_session_mark_seen,
    method_daemon_status;

/* blocked_prompts.c */
method_handler method_prompt_report, method_prompt_list, method_prompt_get, method_prompt_mark_seen;

/* history.c */
method_handler method_list, method_get, method_resolve, method_history_delete;

/* params.c: what several methods read, and give. */
struct planlatch_text method_require_text(struct call *call, const char *name);
json_t *method_success(enum inbox_status status);

/* The `kind`, unless the method sees just one. With `takes_all`, that may be "all" or absent. */
enum kind method_read_kind(struct call *call, bool takes_all);

/* The `limit` and `cursor` of a list, its `search`, and its result. */
struct page method_read_page(struct fields *params);
struct search_query method_read_search(struct fields *params);
json_t *method_encode_page(const char *name, const struct page *page);
