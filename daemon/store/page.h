/* One page of a list. */
#pragma once

#include "database.h"

/* A page ends early past this many bytes, so that huge records cannot add up. */
#define PAGE_BYTES_MAX ((size_t)8 << 20)

/* Start from the first four members. */
struct page {
    int64_t limit;
    int64_t cursor; /* the position of the last record so far, or 0 */
    /* May be NULL. Adds to a record what is not stored. False leaves the record out. */
    bool (*complete)(struct page *page, json_t *record);
    void *context;
    json_t *records;
    size_t bytes;
    int64_t damaged; /* how many rows were left out */
    bool has_more;
};

#define AUTO_PAGE CLEANUP(page_deinit)

void page_deinit(struct page *page);

/* What a table's rows hold. */
struct page_rows {
    const char *table;
    bool (*is_sound)(const json_t *record);
    const char *position_name; /* if set, each record gains its position under this name */
};

/* Adds rows of a position, a JSON record and its checksum, until the page is full. */
bool page_add_rows(struct page *page, struct query *query, const struct page_rows *rows);
