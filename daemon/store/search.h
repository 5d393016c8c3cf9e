/* Listing the items that have some words. */
#pragma once

#include "lists.h"
#include "store.h"

/* As list_items, for items that have a word that starts with each of `words`: in their text,
 * in item_search_text, or as remarks.h finds it.
 * *incomplete is set when the index is too far behind for the newest items to be searched. */
bool search_items(struct store *store, struct database *items, const struct item_filter *filter,
                  struct planlatch_text words, struct page *page, bool *incomplete,
                  struct planlatch_error *error);
