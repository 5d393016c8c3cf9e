/* Moving the write-ahead log into the database. All of it waits for the disk.
 *
 * A commit that finds the log wholly copied starts it over, and first syncs the new header. That
 * would hold up the loop. Beside a checkpoint it would also corrupt the database, in SQLite before
 * 3.51.3. So the log may be wholly copied only while it is pinned, or while nobody can commit. */
#pragma once

#include "database.h"

#define WAL_PAGE_BYTES 4096

/* Keeps the log from starting over, until wal_unpin. The log must not be wholly copied. */
bool wal_pin(struct database *reader);
void wal_unpin(struct database *reader);

/* Copies a pinned log into the database, beside readers and the writer. Here and below, MORE means
 * that another reader is in the way: here, of the first `bytes`. */
enum step wal_copy(struct database *database, size_t bytes);

/* These two copy the rest, so that the next commit starts the log over. Nobody may commit
 * meanwhile. The first keeps the file with its old bytes: writing over those syncs faster. */
enum step wal_rewind(struct database *database);
enum step wal_empty(struct database *database);

/* A commit that changes nothing. After it the log has its header, and is not wholly copied. */
bool wal_append_nothing(struct database *database);
