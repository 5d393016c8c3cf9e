/* The short names that people give items: the starts of their ids. */
#pragma once

#include "daemon/store/database.h"
#include "proto/items/kind.h"

/* The whole id, as a JSON string. It is an error if none fits, or several, or if the start of an id
 * also fitted a deleted item. With `to_answer`, so is a whole id that has named another item. */
json_t *ids_resolve(struct database *database, struct planlatch_text prefix, enum kind among,
                    bool to_answer);

/* Keeps hashes of the names that a deleted item went by. A person may still type one, and must not
 * answer another item with it. */
bool ids_note_deleted(struct database *database, struct planlatch_text id);
