/* Lists, a page at a time. */
#pragma once

#include "filters.h"
#include "proto/items/kind.h"
#include <planlatch/plan.h>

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
    bool is_incomplete; /* the index is too far behind for the newest items to be searched */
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
bool page_add_rows(struct page *page, const struct page_rows *rows, struct database *database,
                   const char *sql, const struct sql_value *values);

/* A member that is absent or 0 does not narrow the list. */
struct item_filter {
    enum planlatch_state state;
    struct kind_filter kinds;
    struct planlatch_text session_id;
    const struct filters *filters;
    int64_t since, until; /* of createdAt; `until` is excluded */
    bool undelivered;     /* only answers that have not reached their agent */
};

/* Pending items come oldest first, and any other list newest first. */
bool list_is_oldest_first(const struct item_filter *filter);

/* Adds brief records to the page. `among` may be NULL, or a JSON array of the seqs to look at. */
bool list_items(struct database *database, const struct item_filter *filter, const char *among,
                struct page *page);
