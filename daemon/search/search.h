/* The one search, for items, sessions and blocked prompts. */
#pragma once

#include "daemon/store/records/lists.h"
#include "daemon/store/store.h"
#include "query.h"

/* As list_items, for the items that have the query's words or its id, and pass its filters. */
bool search_items(struct store *store, struct database *items, struct item_filter filter,
                  struct search_query *query, struct page *page);

/* For a record that is in no index. `kind` is what the filter kind: takes it for. */
bool search_finds(struct search_query *query, const json_t *record, const char *kind);
