/* One page of a list. */
#pragma once

#include "database.h"

/* A page ends early past this many bytes, so that huge records cannot add up. */
#define PAGE_BYTES_MAX ((size_t)8 << 20)

/* Start from the first four members. */
struct page {
    int64_t limit;
    int64_t cursor; /* the position of the last record so far, or 0 */
    void (*complete)(void *context, json_t *record); /* may be NULL; adds what is not stored */
    void *context;
    json_t *records;
    size_t bytes;
    bool has_more;
};

#define AUTO_PAGE CLEANUP(page_deinit)

void page_deinit(struct page *page);

/* Adds rows of a position and a JSON record, until the page is full. With `position_name`, each
 * record gains its position under that name. */
bool page_add_rows(struct page *page, struct query *query, const char *position_name);
