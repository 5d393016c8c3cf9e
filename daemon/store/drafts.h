/* Reviews in progress, one for each plan. */
#pragma once

#include "store.h"

/* A plan that has none gets an empty object. */
json_t *store_load_draft(struct store *store, int64_t seq, struct planlatch_error *error);
bool store_save_draft(struct store *store, int64_t seq, const json_t *draft,
                      struct planlatch_error *error);
