#include "wal.h"

#include "daemon/log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

static enum step checkpoint(struct database *database, int mode) {
    /* A connection that has read nothing does not know yet that there is a log. */
    if (!database_run(database, "PRAGMA user_version", NULL, NULL))
        return STEP_FAILED;
    int pages, copied;
    database_wait_for_locks(database, false);
    int status = sqlite3_wal_checkpoint_v2(database->handle, NULL, mode, &pages, &copied);
    database_wait_for_locks(database, true);
    if (status == SQLITE_OK)
        return copied == pages ? STEP_DONE : STEP_MORE;
    if (status == SQLITE_BUSY)
        return STEP_MORE;
    database_fail(database, NULL);
    return STEP_FAILED;
}

enum step wal_copy(struct database *database) {
    return checkpoint(database, SQLITE_CHECKPOINT_PASSIVE);
}

enum step wal_empty(struct database *database) {
    return checkpoint(database, SQLITE_CHECKPOINT_TRUNCATE);
}

void wal_sync(const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fdatasync(fd) < 0)
        log_line(LOG_ERR, "cannot sync %s: %s", path, strerror(errno));
}
