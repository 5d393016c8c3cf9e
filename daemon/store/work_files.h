/* The work of each pending turn, as a file of JSON in the state folder's work/. It is kept out of
 * the database, whose log would hold a copy long after the turn has ended. The files are not
 * synced: a live agent sends its work again, and the record's digest shows any damage. */
#pragma once

#include "daemon/store/records/item.h"
#include "database.h"

bool work_files_save(struct database *database, int64_t seq, struct planlatch_text text);

/* The text, to free. NULL with an error that says why there is none. */
char *work_files_load(struct database *database, const struct item *item);

void work_files_remove(struct database *database, int64_t seq);

/* Removes those that no pending record names, which a crash has left behind. */
void work_files_sweep(struct database *database);
