#include "search.h"

#include "database.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <ctype.h>

#define MERGE_PAGES 64

uint64_t store_index_backlog(const struct store *store) {
    return store->index_backlog;
}

static bool index_next_plan(struct store *store, bool *done, struct planlatch_error *error) {
    int64_t seq;
    if (!database_integer(store,
                          "SELECT seq FROM plan_texts WHERE seq > (SELECT indexed_through FROM "
                          "search_progress) ORDER BY seq LIMIT 1",
                          NULL, &seq, error))
        return false;
    *done = seq == 0;
    return *done || (database_run(store,
                                  "INSERT INTO plan_search (rowid, summary, content) "
                                  "SELECT seq, summary, content FROM plan_texts WHERE seq = ?1",
                                  SQL_VALUES(sql_integer(seq)), error) &&
                     database_run(store, "UPDATE search_progress SET indexed_through = ?1",
                                  SQL_VALUES(sql_integer(seq)), error));
}

/* FTS5 keeps a deleted plan's words until all of its segments are merged into one. A negative page
 * count starts such a merge, and a positive one carries it on. */
static bool merge_some(struct store *store, int64_t wipe, bool *done,
                       struct planlatch_error *error) {
    int64_t changes = sqlite3_total_changes64(store->database);
    if (!database_run(store, "INSERT INTO plan_search (plan_search, rank) VALUES ('merge', ?1)",
                      SQL_VALUES(sql_integer(wipe == WIPE_NEEDED ? -MERGE_PAGES : MERGE_PAGES)),
                      error))
        return false;
    *done = sqlite3_total_changes64(store->database) - changes < 2;
    return database_run(store, "UPDATE search_progress SET wipe = ?1",
                        SQL_VALUES(sql_integer(*done ? WIPE_DONE : WIPE_STARTED)), error);
}

bool store_update_index(struct store *store, int budget_ms, struct planlatch_error *error) {
    if (!store->index_backlog)
        return true;
    int64_t deadline = deadline_in(budget_ms);
    int64_t wipe = WIPE_DONE;
    bool indexed = false;
    bool ok = database_begin(store, error) &&
              database_integer(store, "SELECT wipe FROM search_progress", NULL, &wipe, error);
    bool wiped = wipe == WIPE_DONE;
    do {
        if (!indexed) {
            ok = ok && index_next_plan(store, &indexed, error);
        } else if (!wiped) {
            ok = ok && merge_some(store, wipe, &wiped, error);
            wipe = WIPE_STARTED;
        }
    } while (ok && !(indexed && wiped) && deadline_left(deadline));
    if (!database_end(store, ok, error))
        return false;

    if (indexed && wiped)
        store->index_backlog = 0;
    /* The write-ahead log still holds the pages as they were. */
    if (wiped && wipe != WIPE_DONE)
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return true;
}

char *search_query_of(struct planlatch_text words) {
    char *query;
    size_t length;
    FILE *out = alloc_check(open_memstream(&query, &length));
    /* Each word is quoted, so that nothing typed is query syntax. */
    bool in_word = false;
    for (size_t i = 0; i <= words.length; i++) {
        unsigned char byte = i < words.length ? (unsigned char)words.data[i] : ' ';
        bool is_gap = !byte || byte == '"' || isspace(byte);
        if (is_gap == in_word)
            fputs(in_word ? "\"* " : "\"", out);
        in_word = !is_gap;
        if (in_word)
            fputc(byte, out);
    }
    fclose(out);
    if (length)
        return query;
    free(query);
    return NULL;
}
