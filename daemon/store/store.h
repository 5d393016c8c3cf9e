/* The SQLite store. A function that returns true has committed its change; one that fails has
 * changed nothing. docs/storage.md describes the format. */
#pragma once

#include <planlatch/error.h>
#include <stdint.h>

struct store;

/* Takes the state folder for this process alone, making it if need be. A database that is damaged,
 * newer or someone else's is refused and left as it is. NULL opens a store in memory. */
struct store *store_open(const char *folder, struct planlatch_error *error);
void store_free(struct store *store);

/* For a quiet moment: drops the page cache, and folds the write-ahead log into the database, which
 * a commit would otherwise do every thousand pages. */
void store_rest(struct store *store);

/* A page of a list ends early past this many bytes, so that huge records cannot add up. */
#define STORE_PAGE_BYTES ((size_t)8 << 20)

struct page {
    int64_t limit;  /* 0 for everything, on one page */
    int64_t cursor; /* in: where the previous page ended, or 0. Out: the same for this page */
};
