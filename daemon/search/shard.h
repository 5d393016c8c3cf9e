/* One part of the search index: an FTS5 table of the items in a range of seqs.
 *
 * FTS5 keeps a deleted text's words until it has rewritten its whole table. With small tables,
 * deleting rewrites little, and a search for common words stops after the first. */
#pragma once

#include "daemon/store/database.h"

#define SHARD_BYTES ((int64_t)1536 << 10)

/* No shard has the words of these, since most of them soon leave the store. */
#define PENDING_TURN "(state = 'pending' AND kind = 'turn')"

struct shard {
    int64_t first, last; /* `last` is below `first` while it is empty */
    int64_t bytes;       /* of text */
    int64_t checksum;    /* of the items that went in */
};

/* In all of these, `index` holds the shard and `items` is the store's database. */
bool shard_create(struct database *index, int64_t first, struct shard *shard);
bool shard_drop(struct database *index, const struct shard *shard);

/* Adds the items after its last, up to `through`. MORE if the next one would not fit. Only an
 * empty shard takes an item that is larger than `bytes_max`. */
enum step shard_fill(struct database *index, struct database *items, struct shard *shard,
                     int64_t through, int64_t bytes_max);

/* Adds a record that is not in the store, as the next after its last. */
bool shard_add_record(struct database *index, struct shard *shard, const json_t *record);

/* The checksum that a shard of that range would have if it were filled now, or -1. */
int64_t shard_checksum_now(struct database *items, int64_t first, int64_t last);

/* The seqs that match an FTS5 query, as an array. */
json_t *shard_match(struct database *index, const struct shard *shard, const char *query);
