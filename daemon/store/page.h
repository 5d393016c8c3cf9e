#pragma once

#include "database.h"
#include "store.h"

/* Collects one page from a query whose rows are a position and a JSON record. With `position_name`,
 * each record gains its position under that name. */
json_t *page_collect(struct query *query, struct page *page, const char *position_name);
