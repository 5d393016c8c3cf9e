#include "shard.h"

#include "proto/support/alloc.h"
#include "words.h"

#include <inttypes.h>

#define TABLE "shard_%" PRId64

/* An item's part of the checksum. Its time is in it because SQLite hands out a freed seq again, and
 * its state because these two bring words of their own. */
#define ITEM_CHECKSUM "(abs(created_at) % 1000000007 + 1 + (state IN ('answered', 'cancelled')))"

bool shard_create(struct database *index, int64_t first, struct shard *shard) {
    *shard = (struct shard){.first = first, .last = first - 1};
    AUTO_FREE char *sql =
        alloc_format("CREATE VIRTUAL TABLE " TABLE " USING fts5 (words, content = '', "
                     "columnsize = 0, tokenize = 'unicode61 remove_diacritics 2')",
                     first);
    return database_script(index, sql);
}

bool shard_drop(struct database *index, const struct shard *shard) {
    AUTO_FREE char *sql = alloc_format("DROP TABLE " TABLE, shard->first);
    return database_script(index, sql);
}

/* An item's words, copied: a read that stayed open while they are indexed would keep the store's
 * log from being emptied. */
struct entry {
    int64_t seq, checksum; /* `seq` is 0 when there is no such item */
    char *words;
    size_t length;
};

static void entry_deinit(struct entry *entry) {
    free(entry->words);
}

static void entry_write(struct entry *entry, const json_t *record, struct planlatch_text content,
                        struct planlatch_text edit) {
    FILE *out = alloc_check(open_memstream(&entry->words, &entry->length));
    words_write_record(out, record);
    words_write(out, content);
    words_write(out, edit);
    fclose(out);
    alloc_check(entry->words);
}

static bool load_next(struct database *items, int64_t after, int64_t through, struct entry *entry) {
    AUTO_QUERY struct query query =
        query_start(items,
                    "SELECT seq, " ITEM_CHECKSUM ", record, checksum, content, edited "
                    "FROM items LEFT JOIN item_texts USING (seq) WHERE seq > ?1 AND seq <= ?2 "
                    "ORDER BY seq LIMIT 1",
                    SQL_VALUES(sql_integer(after), sql_integer(through)));
    if (!query_next(&query))
        return query.ok;
    *entry = (struct entry){.seq = query_integer(&query, 0), .checksum = query_integer(&query, 1)};
    json_auto_t *record = query_json(&query, 2);
    entry_write(entry, record, query_text(&query, 4), query_text(&query, 5));
    return true;
}

static bool add(struct database *index, struct shard *shard, const struct entry *entry) {
    AUTO_FREE char *sql =
        alloc_format("INSERT INTO " TABLE " (rowid, words) VALUES (?1, ?2)", shard->first);
    if (!database_run(index, sql,
                      SQL_VALUES(sql_integer(entry->seq),
                                 sql_text((struct planlatch_text){entry->words, entry->length}))))
        return false;
    shard->last = entry->seq;
    shard->bytes += (int64_t)entry->length;
    shard->checksum += entry->checksum;
    return true;
}

bool shard_add_record(struct database *index, struct shard *shard, const json_t *record) {
    CLEANUP(entry_deinit) struct entry entry = {.seq = shard->last + 1};
    entry_write(&entry, record, (struct planlatch_text){0}, (struct planlatch_text){0});
    return add(index, shard, &entry);
}

enum step shard_fill(struct database *index, struct database *items, struct shard *shard,
                     int64_t through, int64_t bytes_max) {
    for (;;) {
        CLEANUP(entry_deinit) struct entry entry = {0};
        if (!load_next(items, shard->last, through, &entry))
            return STEP_FAILED;
        if (!entry.seq)
            return STEP_DONE;
        if (shard->bytes && shard->bytes + (int64_t)entry.length > bytes_max)
            return STEP_MORE;
        if (!add(index, shard, &entry))
            return STEP_FAILED;
    }
}

bool shard_checksum_now(struct database *items, int64_t first, int64_t last, int64_t *checksum) {
    return database_integer(items,
                            "SELECT sum(" ITEM_CHECKSUM ") FROM items WHERE seq BETWEEN ?1 AND ?2",
                            SQL_VALUES(sql_integer(first), sql_integer(last)), checksum);
}

json_t *shard_match(struct database *index, const struct shard *shard, const char *query) {
    AUTO_FREE char *sql =
        alloc_format("SELECT json_group_array(rowid) FROM " TABLE " (?1)", shard->first);
    AUTO_QUERY struct query matches = query_start(index, sql, SQL_VALUES(sql_string(query)));
    return query_next(&matches) ? json_loads(query_text(&matches, 0).data, 0, NULL) : NULL;
}
