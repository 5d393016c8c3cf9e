/* A store on real files, in a folder that goes when the test ends. */
#pragma once

#include "daemon/store/records/items.h"
#include "daemon/store/records/lists.h"
#include "daemon/store/store.h"
#include "tests/unit/support.h"

#define NOW 1000000000000

extern struct store *store;
extern struct planlatch_error store_error;
extern char *scratch_folder, *store_folder, *database_path;

/* The folder alone, for a test that opens the store some other way. */
void folder_set_up(void);
void folder_tear_down(void);

void store_set_up(void);
void store_tear_down(void);
void close_store(void);
void reopen_store(void);

/* A pending plan's record, with further members or other values. */
json_t *record_with(const char *id, const char *members);
void add_record(json_t *record, struct planlatch_text content);
void add_plan(const char *id, const char *members, const char *content);
void expire(const char *id);

/* One member of each record, run together. The page is left without its records. */
const char *take_members(struct page *page, const char *member);

struct planlatch_text bytes_of(const char *path);
bool file_has(const char *path, const char *text);
bool any_file_has(const char *text);
