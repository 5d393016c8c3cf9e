/* Reviews in progress, one for each item. */
#pragma once

#include "database.h"

/* The result of draft.get. An item that has no draft, or a damaged one, is at version 0. */
json_t *drafts_load(struct database *database, struct planlatch_text id,
                    struct planlatch_error *error);
bool drafts_save(struct database *database, int64_t seq, const json_t *saved,
                 struct planlatch_error *error);
