/* The names that deleted items went by, as hashes. A person may still type one, and must not answer
 * another item with it. */
#pragma once

#include "database.h"

/* Notes the whole id, and each start of it up to the length that lists show. */
bool deleted_ids_add(struct database *database, struct planlatch_text id,
                     struct planlatch_error *error);

bool deleted_ids_has(struct database *database, struct planlatch_text name, bool *has,
                     struct planlatch_error *error);
