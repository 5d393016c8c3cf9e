#include "search.h"

#include "index.h"
#include "proto/support/alloc.h"

struct search {
    struct store *store;
    struct database *items, *index;
    const struct item_filter *filter;
    struct search_query *query;
    struct page *page;
};

/* An index in memory, with one empty shard. */
static struct database *open_scratch(int64_t first, struct shard *shard,
                                     struct planlatch_error *error) {
    AUTO_DATABASE struct database *scratch = database_open(":memory:", error);
    if (!scratch || !database_begin(scratch) || !shard_create(scratch, first, shard))
        return NULL;
    return TAKE(scratch);
}

/* Ids are in no index, where a random one would be found by words such as "add". */
static bool add_named(const struct search *search, const struct shard *shard, json_t *seqs) {
    if (!search->query->id)
        return true;
    AUTO_QUERY struct query query =
        query_start(search->items,
                    "SELECT seq FROM items WHERE seq BETWEEN ?1 AND ?2 AND substr(request_id, 1, "
                    "length(?3)) = ?3 COLLATE NOCASE",
                    SQL_VALUES(sql_integer(shard->first), sql_integer(shard->last),
                               sql_string(search->query->id)));
    while (query_next(&query))
        json_array_append_new(seqs, json_integer(query_integer(&query, 0)));
    return query.ok;
}

static bool add_pending_turns(const struct search *search, const struct shard *shard,
                              json_t *seqs) {
    if (!kind_passes(KIND_TURN, search->filter->kinds))
        return true;
    AUTO_QUERY struct query query = query_start(
        search->items,
        "SELECT seq, record, checksum FROM items WHERE " PENDING_TURN " AND seq BETWEEN ?1 AND ?2",
        SQL_VALUES(sql_integer(shard->first), sql_integer(shard->last)));
    while (query_next(&query)) {
        json_auto_t *record = query_json(&query, 1);
        if (record && search_finds(search->query, record, kind_name(KIND_TURN)))
            json_array_append_new(seqs, json_integer(query_integer(&query, 0)));
    }
    return query.ok;
}

static bool search_shard(const struct search *search, struct database *index,
                         const struct shard *shard) {
    json_auto_t *seqs = shard_match(index, shard, search->query->match);
    if (!seqs || !add_named(search, shard, seqs) || !add_pending_turns(search, shard, seqs))
        return false;
    AUTO_FREE char *among = alloc_json(seqs);
    return list_items(search->items, search->filter, among, search->page);
}

/* Indexes a range of items in memory, as far as `bytes_max` allows. */
static bool search_unindexed(const struct search *search, int64_t first, int64_t last,
                             int64_t bytes_max) {
    struct shard shard;
    AUTO_DATABASE struct database *scratch = open_scratch(first, &shard, search->items->error);
    if (!scratch)
        return false;
    shard.bytes = 1; /* as if not empty, to leave a huge item to the index */
    enum step step = shard_fill(scratch, search->items, &shard, last, bytes_max);
    search->page->is_incomplete |= step == STEP_MORE;
    return step != STEP_FAILED && search_shard(search, scratch, &shard);
}

static bool search_newest(const struct search *search) {
    struct shard last = {.first = INT64_MAX};
    if (search->index && index_next_shard(search->index, false, &last) == STEP_FAILED)
        return false;
    return search_unindexed(search, last.last + 1, INT64_MAX, SHARD_BYTES);
}

/* A shard that was made before one of its items was answered lacks the answer's words. It is made
 * again only once someone searches, and not after every answer. */
static bool search_fresh_or_stale(const struct search *search, const struct shard *shard) {
    int64_t checksum = shard_checksum_now(search->items, shard->first, shard->last);
    if (checksum < 0)
        return false;
    if (checksum == shard->checksum)
        return search_shard(search, search->index, shard);
    search->store->index_stale = true;
    return search_unindexed(search, shard->first, shard->last, INT64_MAX);
}

static bool search_indexed(const struct search *search, bool rising) {
    /* Going back, the shards past the cursor need no look. */
    struct shard shard = {.first = rising ? 0 : search->page->cursor};
    if (!rising && !shard.first)
        shard.first = INT64_MAX;
    while (search->index && !search->page->has_more) {
        enum step step = index_next_shard(search->index, rising, &shard);
        if (step != STEP_MORE)
            return step == STEP_DONE;
        if (!search_fresh_or_stale(search, &shard))
            return false;
    }
    return true;
}

bool search_items(struct store *store, struct database *items, struct item_filter filter,
                  struct search_query *query, struct page *page) {
    filter.filters = &query->filters;
    if (!query->match)
        return list_items(items, &filter, NULL, page);
    AUTO_DATABASE struct database *index = index_open_for_search(store, items->error);
    struct search search = {store, items, index, &filter, query, page};
    bool ok = list_is_oldest_first(&filter)
                  ? search_indexed(&search, true) && search_newest(&search)
                  : search_newest(&search) && search_indexed(&search, false);
    if (index && index->damaged)
        store->index_damaged = true;
    return ok;
}

bool search_finds(struct search_query *query, const json_t *record, const char *kind) {
    if (!filters_pass(&query->filters, record, kind))
        return false;
    if (!query->match)
        return true;
    struct shard shard = {.first = 1};
    if (!query->scratch) /* in memory, so nothing else can fail */
        query->scratch = alloc_check(open_scratch(shard.first, &shard, NULL));
    database_run(query->scratch, "SAVEPOINT empty", NULL);
    shard_add_record(query->scratch, &shard, record);
    json_auto_t *found = shard_match(query->scratch, &shard, query->match);
    database_script(query->scratch, "ROLLBACK TO empty; RELEASE empty");
    return json_array_size(found) > 0;
}
