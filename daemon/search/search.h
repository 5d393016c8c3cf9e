/* The one search, for items, sessions and prompt outcomes. */
#pragma once

#include "daemon/store/lists.h"
#include "daemon/store/store.h"
#include "query.h"

/* As list_items, for the items that have the query's words or its id.
 * *incomplete is set when the index is too far behind for the newest items to be searched. */
bool search_items(struct store *store, struct database *items, const struct item_filter *filter,
                  const struct search_query *query, struct page *page, bool *incomplete,
                  struct planlatch_error *error);

/* For records that are in no index. Start from {0}, and fill in the first two members. */
struct record_search {
    struct filters filters;
    struct search_query query;
    struct database *scratch;
};

#define AUTO_RECORD_SEARCH CLEANUP(record_search_deinit)

/* `kind` is what the filter kind: takes the record for. */
bool record_search_finds(struct record_search *search, const json_t *record, const char *kind);
void record_search_deinit(struct record_search *search);
