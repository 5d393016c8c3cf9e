/* What a search finds beside the index: an item's id, and the feedback that it got. The index is
 * made when an item comes, which is before there is any feedback. */
#pragma once

#include "database.h"
#include "shard.h"

/* Adds to the array `seqs` the items of a shard whose id starts with `words`, or whose feedback has
 * each of them as the start of a word. */
bool remarks_match(struct database *items, const struct shard *shard, struct planlatch_text words,
                   json_t *seqs, struct planlatch_error *error);
