/* Blocked prompts, which the protocol calls outcomes, and how far the person has seen them. */
#pragma once

#include "lists.h"

/* Adds the record stored under `event_key`, if there is one, to the page. */
bool blocked_prompts_find(struct database *database, const char *via,
                          struct planlatch_text event_key, struct page *page);

/* The same for an `id`. */
bool blocked_prompts_load(struct database *database, int64_t id, struct page *page);
bool blocked_prompts_fail_missing(struct database *database, int64_t id);

/* Stores the record, and then gives it its `id`. `event_key` may be absent. */
bool blocked_prompts_add(struct database *database, json_t *record,
                         struct planlatch_text event_key);

/* Newest first. `session_id` may be absent. */
bool blocked_prompts_list(struct database *database, struct planlatch_text session_id,
                          struct page *page);

/* These give the id of the newest one that the person has seen, or -1 for a failure. That mark
 * never moves back, nor past the newest one. */
int64_t blocked_prompts_seen(struct database *database);
int64_t blocked_prompts_mark_seen(struct database *database, int64_t through);
