/* The full-text index. It trails the plans, so that no request waits for it. */
#pragma once

#include "store.h"
#include <planlatch/value.h>

/* 0 when the index is up to date. Otherwise it grows with each plan that is added. */
uint64_t store_index_backlog(const struct store *store);

/* Indexes new plans, and wipes deleted ones from the files, for about as long as it is given. */
bool store_update_index(struct store *store, int budget_ms, struct planlatch_error *error);

/* An FTS5 query for text that has every word, as a word's start. Free it. NULL for no words. */
char *search_query_of(struct planlatch_text words);
