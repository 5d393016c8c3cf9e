/* Listing items. */
#pragma once

#include "filters.h"
#include "page.h"
#include "proto/items/kind.h"
#include <planlatch/plan.h>

/* A member that is absent or 0 does not narrow the list. */
struct item_filter {
    enum planlatch_state state;
    enum kind kind;
    struct planlatch_text session_id;
    struct filters filters;
    int64_t since, until; /* of createdAt; `until` is excluded */
    bool undelivered;     /* only answers that have not reached their agent */
};

void item_filter_deinit(struct item_filter *filter);

/* Pending items come oldest first, and any other list newest first. */
bool list_is_oldest_first(const struct item_filter *filter);

/* Adds brief records to the page. `among` may be NULL, or a JSON array of the seqs to look at. */
bool list_items(struct database *database, const struct item_filter *filter, const char *among,
                struct page *page, struct planlatch_error *error);
