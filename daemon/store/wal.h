/* Getting commits from the write-ahead log onto the disk. All of it waits for the disk. */
#pragma once

#include "database.h"
#include "step.h"

/* Copies the log into the database, beside readers and the writer. Here and below, MORE means that
 * a reader is in the way. */
enum step wal_copy(struct database *database);

/* Copies the rest, and empties the log. Nobody may commit meanwhile. */
enum step wal_empty(struct database *database);

/* Syncs a file or a folder, and logs a failure. */
void wal_sync(const char *path);
