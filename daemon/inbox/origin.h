/* The members of an ask or a report that say who it is from, and where. */
#pragma once

#include "daemon/moment.h"
#include "proto/fields.h"

/* Checks them, and adds them to the record. */
void origin_copy(struct fields *params, json_t *record);

/* Now, or for an imported record the earlier time at which it came to its own daemon. */
json_t *origin_created_at(const json_t *record, struct moment now);
