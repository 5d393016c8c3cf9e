/* Prompt outcomes. */
#pragma once

#include "store.h"
#include <planlatch/outcome.h>
#include <planlatch/plan.h>

/* Gives the stored record: the first one, if this socket has had the eventId before. Each socket
 * has its own eventIds, or a repeat on the agent socket could read a record from the other. */
json_t *store_add_prompt(struct store *store, const struct planlatch_report *report,
                         enum planlatch_via via, int64_t now, bool *is_new,
                         struct planlatch_error *error);

/* Newest first. `session_id` may be absent. */
json_t *store_list_prompts(struct store *store, struct planlatch_text session_id, struct page *page,
                           struct planlatch_error *error);
