#include "shard.h"

#include "proto/support/alloc.h"

#include <inttypes.h>

#define TABLE "shard_%" PRId64

/* An item's part of the checksum. Its time is in it because SQLite hands out a freed seq again. */
#define ITEM_CHECKSUM "(abs(created_at) % 1000000007 + 1)"

bool shard_create(struct database *index, int64_t first, struct shard *shard,
                  struct planlatch_error *error) {
    *shard = (struct shard){.first = first, .last = first - 1};
    AUTO_FREE char *sql =
        alloc_format("CREATE VIRTUAL TABLE " TABLE " USING fts5 (summary, content, content = '', "
                     "columnsize = 0, tokenize = 'unicode61 remove_diacritics 2')",
                     first);
    return database_script(index, sql, error);
}

bool shard_drop(struct database *index, const struct shard *shard, struct planlatch_error *error) {
    AUTO_FREE char *sql = alloc_format("DROP TABLE " TABLE, shard->first);
    return database_script(index, sql, error);
}

/* An item's texts, copied: a read that stayed open while they are indexed would keep the store's
 * log from being emptied. */
struct entry {
    int64_t seq, checksum; /* `seq` is 0 when there is no such item */
    json_t *summary, *content;
};

static void entry_deinit(struct entry *entry) {
    json_decref(entry->summary);
    json_decref(entry->content);
}

static json_t *copy_of(struct planlatch_text text) {
    return text.data ? alloc_check(json_stringn_nocheck(text.data, text.length)) : NULL;
}

static bool load_next(struct database *items, int64_t after, int64_t through, struct entry *entry,
                      struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(
        items,
        "SELECT seq, " ITEM_CHECKSUM ", summary, content FROM items JOIN item_texts USING (seq) "
        "WHERE seq > ?1 AND seq <= ?2 ORDER BY seq LIMIT 1",
        SQL_VALUES(sql_integer(after), sql_integer(through)), error);
    if (query_next(&query))
        *entry = (struct entry){query_integer(&query, 0), query_integer(&query, 1),
                                copy_of(query_text(&query, 2)), copy_of(query_text(&query, 3))};
    return query.ok;
}

enum step shard_fill(struct database *index, struct database *items, struct shard *shard,
                     int64_t through, struct planlatch_error *error) {
    AUTO_FREE char *insert = alloc_format(
        "INSERT INTO " TABLE " (rowid, summary, content) VALUES (?1, ?2, ?3)", shard->first);
    for (;;) {
        CLEANUP(entry_deinit) struct entry entry = {0};
        if (!load_next(items, shard->last, through, &entry, error))
            return STEP_FAILED;
        if (!entry.seq)
            return STEP_DONE;
        struct planlatch_text summary = planlatch_text_of_json(entry.summary);
        struct planlatch_text content = planlatch_text_of_json(entry.content);
        int64_t bytes = shard->bytes + (int64_t)(summary.length + content.length);
        if (shard->bytes && bytes > SHARD_BYTES)
            return STEP_MORE;
        if (!database_run(index, insert,
                          SQL_VALUES(sql_integer(entry.seq), sql_text(summary), sql_text(content)),
                          error))
            return STEP_FAILED;
        shard->last = entry.seq;
        shard->bytes = bytes;
        shard->checksum += entry.checksum;
    }
}

bool shard_checksum_now(struct database *items, int64_t first, int64_t last, int64_t *checksum,
                        struct planlatch_error *error) {
    return database_integer(items,
                            "SELECT sum(" ITEM_CHECKSUM ") FROM items WHERE seq BETWEEN ?1 AND ?2",
                            SQL_VALUES(sql_integer(first), sql_integer(last)), checksum, error);
}

char *shard_match(struct database *index, const struct shard *shard, const char *query,
                  struct planlatch_error *error) {
    AUTO_FREE char *sql =
        alloc_format("SELECT json_group_array(rowid) FROM " TABLE " (?1)", shard->first);
    AUTO_QUERY struct query matches = query_start(index, sql, SQL_VALUES(sql_string(query)), error);
    return query_next(&matches) ? alloc_string(query_text(&matches, 0)) : NULL;
}
