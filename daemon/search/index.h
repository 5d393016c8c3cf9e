/* The search index: a database of its own, so that indexing never holds up a commit. It trails the
 * store and holds nothing else, so it can always be made again. */
#pragma once

#include "daemon/store/store.h"
#include "shard.h"

/* These two wait for the disk, and only one may run at a time. Failures are logged. */

/* Indexes one shard's worth of new items. */
enum step index_extend(struct store *store);

/* Makes each shard anew whose items have changed, and wipes the old one from the files. MORE if a
 * search is in the way. */
enum step index_refresh(struct store *store);

/* A connection that sees the index as of one moment. NULL if there is no usable index. */
struct database *index_open_for_search(struct store *store, struct planlatch_error *error);

/* Moves to the next shard, or the one before. Start from `first` 0, or INT64_MAX to go back. */
enum step index_next_shard(struct database *index, bool rising, struct shard *shard);
