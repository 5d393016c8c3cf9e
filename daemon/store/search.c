#include "search.h"

#include "index.h"
#include "proto/support/alloc.h"
#include "remarks.h"

#include <ctype.h>

/* An FTS5 query for text that has every word, as a word's start. NULL for no words. */
static char *query_of(struct planlatch_text words) {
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

struct search {
    struct database *items, *index;
    const struct item_filter *filter;
    struct planlatch_text words;
    const char *query;
    struct page *page;
    bool *incomplete;
    struct planlatch_error *error;
};

static bool search_shard(const struct search *search, struct database *index,
                         const struct shard *shard) {
    AUTO_FREE char *indexed = shard_match(index, shard, search->query, search->error);
    json_auto_t *seqs = indexed ? json_loads(indexed, 0, NULL) : NULL;
    if (!seqs || !remarks_match(search->items, shard, search->words, seqs, search->error))
        return false;
    AUTO_FREE char *among = alloc_check(json_dumps(seqs, JSON_COMPACT));
    return list_items(search->items, search->filter, among, search->page, search->error);
}

/* Indexes what has come since the last shard in memory, so that a search finds it at once. */
static bool search_newest(const struct search *search) {
    struct shard last = {.first = INT64_MAX}, shard;
    if (search->index &&
        index_next_shard(search->index, false, &last, search->error) == STEP_FAILED)
        return false;
    AUTO_DATABASE struct database *scratch =
        database_open(":memory:", SQLITE_OPEN_READWRITE, search->error);
    if (!scratch || !database_begin(scratch, search->error) ||
        !shard_create(scratch, last.last + 1, &shard, search->error))
        return false;
    shard.bytes = 1; /* as if not empty, to leave a huge item to the index */
    enum step step = shard_fill(scratch, search->items, &shard, INT64_MAX, search->error);
    *search->incomplete = step == STEP_MORE;
    return step != STEP_FAILED && search_shard(search, scratch, &shard);
}

static bool search_indexed(const struct search *search, bool rising) {
    /* Going back, the shards past the cursor need no look. */
    struct shard shard = {.first = rising ? 0 : search->page->cursor};
    if (!rising && !shard.first)
        shard.first = INT64_MAX;
    while (search->index && !search->page->has_more) {
        enum step step = index_next_shard(search->index, rising, &shard, search->error);
        if (step != STEP_MORE)
            return step == STEP_DONE;
        if (!search_shard(search, search->index, &shard))
            return false;
    }
    return true;
}

bool search_items(struct store *store, struct database *items, const struct item_filter *filter,
                  struct planlatch_text words, struct page *page, bool *incomplete,
                  struct planlatch_error *error) {
    *incomplete = false;
    AUTO_FREE char *query = query_of(words);
    if (!query)
        return list_items(items, filter, NULL, page, error);
    AUTO_DATABASE struct database *index = index_open_for_search(store);
    struct search search = {items, index, filter, words, query, page, incomplete, error};
    bool ok = list_is_oldest_first(filter)
                  ? search_indexed(&search, true) && search_newest(&search)
                  : search_newest(&search) && search_indexed(&search, false);
    if (index && index->damaged)
        store->index_damaged = true;
    return ok;
}
