/* Finding an item by the start of its id, as people name it. */
#pragma once

#include "database.h"
#include "proto/items/kind.h"

/* The whole id, as a JSON string. It is an error if none fits, or several, or if the start of an id
 * also fitted a deleted item. With `to_answer`, so is a whole id that has named another item. */
json_t *prefix_resolve(struct database *database, struct planlatch_text prefix, enum kind among,
                       bool to_answer, struct planlatch_error *error);
