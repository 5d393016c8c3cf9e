#include "index.h"

#include "daemon/store/wal.h"
#include "proto/support/alloc.h"

#include <fcntl.h>
#include <sys/stat.h>

#define INDEX_VERSION 3
#define STEPS_BETWEEN_LOOKS 100

static int is_stopping(void *context) {
    struct store *store = context;
    return store->stopping;
}

static bool is_this_version(struct database *index) {
    return database_count(index, "PRAGMA user_version", NULL) == INDEX_VERSION;
}

struct database *index_open_for_search(struct store *store, struct planlatch_error *error) {
    if (access(store->index_path, F_OK) < 0)
        return NULL;
    AUTO_DATABASE struct database *index = database_open(store->index_path, error);
    if (!index || !database_begin_reading(index) || !is_this_version(index))
        return NULL;
    sqlite3_progress_handler(index->handle, STEPS_BETWEEN_LOOKS, is_stopping, store);
    return TAKE(index);
}

enum step index_next_shard(struct database *index, bool rising, struct shard *shard) {
    AUTO_QUERY struct query query =
        query_start(index,
                    rising ? "SELECT * FROM shards WHERE first > ?1 ORDER BY first LIMIT 1"
                           : "SELECT * FROM shards WHERE first < ?1 ORDER BY first DESC LIMIT 1",
                    SQL_VALUES(sql_integer(shard->first)));
    if (!query_next(&query))
        return query.ok ? STEP_DONE : STEP_FAILED;
    *shard = (struct shard){query_integer(&query, 0), query_integer(&query, 1),
                            query_integer(&query, 2), query_integer(&query, 3)};
    return STEP_MORE;
}

/* Works on a damaged file too, and needs next to no room. */
static bool start_afresh(struct database *index) {
    sqlite3_db_config(index->handle, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
    bool emptied = database_script(index, "VACUUM");
    sqlite3_db_config(index->handle, SQLITE_DBCONFIG_RESET_DATABASE, 0, NULL);
    index->damaged = false;
    AUTO_FREE char *script =
        alloc_format("PRAGMA auto_vacuum = FULL; VACUUM; PRAGMA journal_mode = WAL; BEGIN;"
                     "CREATE TABLE shards (first INTEGER PRIMARY KEY, last INTEGER NOT NULL,"
                     "  bytes INTEGER NOT NULL, checksum INTEGER NOT NULL);"
                     "PRAGMA user_version = %d; COMMIT",
                     INDEX_VERSION);
    return emptied && database_script(index, script);
}

static struct database *open_for_writing(struct store *store) {
    /* SQLite would make it readable by all, but for the umask. */
    mknod(store->index_path, S_IFREG | S_IRUSR | S_IWUSR, 0);
    AUTO_DATABASE struct database *index = database_open(store->index_path, NULL);
    if (!index)
        return NULL;
    if ((store->index_damaged || !is_this_version(index)) && !start_afresh(index))
        return NULL;
    store->index_damaged = false;
    if (database_script(index, "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                               "PRAGMA temp_store = MEMORY"))
        return TAKE(index);
    store->index_damaged = index->damaged;
    return NULL;
}

static bool drop_and_unlist(struct database *index, const struct shard *shard) {
    return shard_drop(index, shard) && database_run(index, "DELETE FROM shards WHERE first = ?1",
                                                    SQL_VALUES(sql_integer(shard->first)));
}

static enum step fill_and_list(struct database *index, struct database *items, struct shard *shard,
                               int64_t through) {
    enum step step = shard_fill(index, items, shard, through, SHARD_BYTES);
    if (step == STEP_FAILED)
        return step;
    if (shard->last < shard->first)
        return drop_and_unlist(index, shard) ? step : STEP_FAILED;
    if (!database_run(index, "REPLACE INTO shards VALUES (?1, ?2, ?3, ?4)",
                      SQL_VALUES(sql_integer(shard->first), sql_integer(shard->last),
                                 sql_integer(shard->bytes), sql_integer(shard->checksum))))
        return STEP_FAILED;
    return step;
}

/* Indexes a range in new shards. Without `wholly`, it stops after one. */
static enum step add_shards(struct database *index, struct database *items, int64_t first,
                            int64_t through, bool wholly) {
    struct shard shard = {.last = first - 1};
    enum step step;
    do {
        if (!shard_create(index, shard.last + 1, &shard))
            return STEP_FAILED;
        step = fill_and_list(index, items, &shard, through);
    } while (wholly && step == STEP_MORE);
    return step;
}

static enum step extend(struct database *index, struct database *items) {
    struct shard shard = {.first = INT64_MAX};
    enum step found = index_next_shard(index, false, &shard);
    int64_t newest = database_count(items, "SELECT max(seq) FROM items", NULL);
    if (found == STEP_FAILED || newest < 0)
        return STEP_FAILED;
    if (newest <= shard.last)
        return STEP_DONE;
    enum step step = found == STEP_MORE ? fill_and_list(index, items, &shard, newest) : STEP_MORE;
    return step == STEP_MORE ? add_shards(index, items, shard.last + 1, newest, false) : step;
}

static enum step refresh(struct database *index, struct database *items) {
    struct shard shard = {0};
    enum step step;
    /* Each check starts where the last ended, since a seq between two shards may be used again. */
    for (int64_t first = 1; (step = index_next_shard(index, true, &shard)) == STEP_MORE;
         first = shard.last + 1) {
        int64_t checksum = shard_checksum_now(items, first, shard.last);
        if (checksum < 0)
            return STEP_FAILED;
        if (checksum != shard.checksum &&
            !(drop_and_unlist(index, &shard) &&
              add_shards(index, items, first, shard.last, true) != STEP_FAILED))
            return STEP_FAILED;
        shard.first = shard.last;
    }
    return step;
}

static enum step in_transaction(struct store *store, struct database *index,
                                enum step (*change)(struct database *, struct database *)) {
    struct database *items = store_borrow(store, NULL);
    enum step step = items && database_begin(index) ? change(index, items) : STEP_FAILED;
    store_give_back(store, items);
    if (database_end(index, step != STEP_FAILED))
        return step;
    store->index_damaged = index->damaged;
    return STEP_FAILED;
}

enum step index_extend(struct store *store) {
    /* The last room on a disk is for answers, and for deleting. */
    if (!reserve_has_room_beside(store->folder, store->reserve.size + SHARD_BYTES))
        return STEP_FAILED;
    AUTO_DATABASE struct database *index = open_for_writing(store);
    if (!index)
        return STEP_FAILED;
    enum step step = in_transaction(store, index, extend);
    wal_empty(index);
    return step;
}

enum step index_refresh(struct store *store) {
    AUTO_DATABASE struct database *index = open_for_writing(store);
    if (!index)
        return STEP_FAILED;
    if (in_transaction(store, index, refresh) == STEP_FAILED) {
        /* Most likely the disk is full. Deleted words must go, even if all others go with them. */
        reserve_release(&store->reserve);
        if (!start_afresh(index))
            return STEP_FAILED;
    }
    return wal_empty(index);
}
