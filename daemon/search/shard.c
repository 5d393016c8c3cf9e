#include "shard.h"

#include "proto/support/alloc.h"
#include "words.h"

#include <inttypes.h>

#define TABLE "shard_%" PRId64

/* An item's part of the checksum. Its time is in it because SQLite hands out a freed seq again, and
 * its state because these two bring words of their own. */
#define ITEM_CHECKSUM                                                                              \
    "iif(" PENDING_TURN                                                                            \
    ", 0, abs(created_at) % 1000000007 + 1 + (state IN ('answered', 'cancelled')))"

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

/* Adds words as those of the shard's `last`. */
static bool add(struct database *index, struct shard *shard, const char *words, size_t length) {
    AUTO_FREE char *sql =
        alloc_format("INSERT INTO " TABLE " (rowid, words) VALUES (?1, ?2)", shard->first);
    shard->bytes += (int64_t)length;
    return database_run(
        index, sql,
        SQL_VALUES(sql_integer(shard->last), sql_text((struct planlatch_text){words, length})));
}

bool shard_add_record(struct database *index, struct shard *shard, const json_t *record) {
    size_t length;
    AUTO_FREE char *words = words_of(record, NULL, 0, &length);
    shard->last++;
    return add(index, shard, words, length);
}

enum step shard_fill(struct database *index, struct database *items, struct shard *shard,
                     int64_t through, int64_t bytes_max) {
    for (;;) {
        AUTO_QUERY struct query query =
            query_start(items,
                        "SELECT seq, " ITEM_CHECKSUM ", iif(" PENDING_TURN
                        ", NULL, record), checksum, content, edited "
                        "FROM items LEFT JOIN item_texts USING (seq) WHERE seq > ?1 AND seq <= ?2 "
                        "ORDER BY seq LIMIT 1",
                        SQL_VALUES(sql_integer(shard->last), sql_integer(through)));
        if (!query_next(&query))
            return query.ok ? STEP_DONE : STEP_FAILED;
        json_auto_t *record = query_json(&query, 2);
        struct planlatch_text texts[] = {query_text(&query, 4), query_text(&query, 5)};
        size_t length;
        AUTO_FREE char *words = words_of(record, texts, COUNT_OF(texts), &length);
        if (shard->bytes && shard->bytes + (int64_t)length > bytes_max)
            return STEP_MORE;
        shard->last = query_integer(&query, 0);
        shard->checksum += query_integer(&query, 1);
        /* A read left open while FTS5 works would keep the store's log from being emptied. */
        query_finish(&query);
        if (record && !add(index, shard, words, length))
            return STEP_FAILED;
    }
}

int64_t shard_checksum_now(struct database *items, int64_t first, int64_t last) {
    return database_count(items,
                          "SELECT sum(" ITEM_CHECKSUM ") FROM items WHERE seq BETWEEN ?1 AND ?2",
                          SQL_VALUES(sql_integer(first), sql_integer(last)));
}

json_t *shard_match(struct database *index, const struct shard *shard, const char *query) {
    AUTO_FREE char *sql =
        alloc_format("SELECT json_group_array(rowid) FROM " TABLE " (?1)", shard->first);
    AUTO_QUERY struct query matches = query_start(index, sql, SQL_VALUES(sql_string(query)));
    return query_next(&matches) ? json_loads(query_text(&matches, 0).data, 0, NULL) : NULL;
}
