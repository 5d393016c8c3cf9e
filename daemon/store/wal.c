#include "wal.h"

#include "proto/support/alloc.h"

#include <inttypes.h>

bool wal_pin(struct database *reader) {
    return database_begin_reading(reader) && database_run(reader, "PRAGMA user_version", NULL);
}

void wal_unpin(struct database *reader) {
    database_end(reader, false);
}

static enum step checkpoint(struct database *database, int mode, size_t bytes) {
    /* A connection that has read nothing does not know yet that there is a log. */
    if (!database_run(database, "PRAGMA user_version", NULL))
        return STEP_FAILED;
    int pages, copied;
    database_wait_for_locks(database, false);
    int status = sqlite3_wal_checkpoint_v2(database->handle, NULL, mode, &pages, &copied);
    database_wait_for_locks(database, true);
    if (status == SQLITE_OK)
        return copied == pages || (size_t)copied * WAL_PAGE_BYTES >= bytes ? STEP_DONE : STEP_MORE;
    if (status == SQLITE_BUSY)
        return STEP_MORE;
    database_fail(database);
    return STEP_FAILED;
}

enum step wal_copy(struct database *database, size_t bytes) {
    enum step step = checkpoint(database, SQLITE_CHECKPOINT_PASSIVE, bytes);
    /* SQLite syncs only a copy that has caught up, which would leave all of it to wal_empty. */
    sqlite3_file *file;
    sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (step == STEP_DONE && file->pMethods->xSync(file, SQLITE_SYNC_NORMAL) != SQLITE_OK)
        return STEP_FAILED;
    return step;
}

enum step wal_rewind(struct database *database) {
    return checkpoint(database, SQLITE_CHECKPOINT_RESTART, SIZE_MAX);
}

enum step wal_empty(struct database *database) {
    return checkpoint(database, SQLITE_CHECKPOINT_TRUNCATE, SIZE_MAX);
}

bool wal_append_nothing(struct database *database) {
    int64_t version = database_count(database, "PRAGMA user_version", NULL);
    AUTO_FREE char *sql = alloc_format("PRAGMA user_version = %" PRId64, version);
    return version >= 0 && database_script(database, sql);
}
