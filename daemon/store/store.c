#include "store.h"

#include "daemon/lock.h"
#include "database.h"
#include "proto/support/alloc.h"
#include "schema.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/stat.h>

/* Only someone's sqlite3 shell can hold the write lock, and agents must not wait long for it. */
#define BUSY_TIMEOUT_MS 100

/* Makes the file private before SQLite sees it: SQLite gives its side files the same mode. */
static bool prepare_file(const char *path, struct planlatch_error *error) {
    AUTO_FREE char *log_path = alloc_format("%s-wal", path);
    struct stat database, log;
    bool has_database = stat(path, &database) == 0 && database.st_size > 0;
    if (!has_database && stat(log_path, &log) == 0 && log.st_size > 0)
        return planlatch_fail(
            error, PLANLATCH_ERROR_NOT_STORED,
            "it is missing or empty beside a write-ahead log that is not; restore "
            "it, or move the log aside");
    AUTO_CLOSE int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return (fd >= 0 && fchmod(fd, S_IRUSR | S_IWUSR) == 0) ||
           planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED, "%s", strerror(errno));
}

static bool open_database(struct store *store, const char *path, struct planlatch_error *error) {
    static const char settings[] = "PRAGMA journal_mode = WAL;"
                                   "PRAGMA synchronous = NORMAL;"
                                   "PRAGMA journal_size_limit = 8388608;"
                                   "PRAGMA secure_delete = ON;"
                                   "PRAGMA temp_store = MEMORY;"
                                   "PRAGMA cache_size = -512;";
    if (sqlite3_open_v2(path, &store->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))
        return database_fail(store, error);
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);

    /* Closing would fold the log into a database that we are about to refuse. */
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    int64_t version;
    if (!schema_check(store, &version, error))
        return false;
    if (sqlite3_exec(store->database, settings, NULL, NULL, NULL))
        return database_fail(store, error);
    if (!schema_migrate(store, version, error))
        return false;
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return true;
}

static bool open_folder(struct store *store, const char *folder, struct planlatch_error *error) {
    if (!planlatch_make_dirs(folder, error))
        return false;
    AUTO_FREE char *lock_path = alloc_format("%s/lock", folder);
    AUTO_FREE char *what = alloc_format("the state folder %s", folder);
    store->lock_fd = lock_take(lock_path, what, error);
    if (store->lock_fd < 0)
        return false;
    AUTO_FREE char *path = alloc_format("%s/planlatch.db", folder);
    return (prepare_file(path, error) && open_database(store, path, error)) ||
           planlatch_fail(error, error->code, "cannot open %s: %s", path, error->message);
}

struct store *store_open(const char *folder, struct planlatch_error *error) {
    struct store *store = alloc_zeroed(1, sizeof *store);
    store->lock_fd = -1;
    store->index_backlog = 1; /* the last run may have left some */
    if (folder ? open_folder(store, folder, error) : open_database(store, ":memory:", error))
        return store;
    store_free(store);
    return NULL;
}

void store_rest(struct store *store) {
    sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    sqlite3_db_release_memory(store->database);
}

void store_free(struct store *store) {
    if (!store)
        return;
    database_close(store);
    cleanup_descriptor(&store->lock_fd);
    free(store);
}
