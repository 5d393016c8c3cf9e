#include "store.h"

#include "daemon/lock.h"
#include "daemon/store/records/filters.h"
#include "migrations.h"
#include "proto/support/alloc.h"
#include "wal.h"
#include "work_files.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/stat.h>
#include <utlist.h>

#define SETTINGS_OF_ALL                                                                            \
    "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -512;"           \
    "PRAGMA wal_autocheckpoint = 0;"

/* Makes the file private before SQLite sees it: SQLite gives its side files the same mode. */
static bool prepare_file(const struct store *store, struct planlatch_error *error) {
    struct stat database, log;
    bool has_database = stat(store->database_path, &database) == 0 && database.st_size > 0;
    if (!has_database && stat(store->log_path, &log) == 0 && log.st_size > 0)
        return planlatch_fail(
            error, PLANLATCH_ERROR_NOT_STORED,
            "it is missing or empty beside a write-ahead log that is not; restore "
            "it, or move the log aside");
    AUTO_CLOSE int fd = open(store->database_path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0 || fchmod(fd, S_IRUSR | S_IWUSR) < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED, "%s", strerror(errno));
    return true;
}

static int count_commit(void *context, sqlite3 *handle, const char *name, int log_pages) {
    (void)handle, (void)name;
    struct store *store = context;
    store->commits++;
    store->log_bytes = (size_t)log_pages * WAL_PAGE_BYTES;
    return SQLITE_OK;
}

static bool open_writer(struct store *store, struct planlatch_error *error) {
    if (!prepare_file(store, error))
        return false;
    AUTO_DATABASE struct database *writer = database_open(store->database_path, error);
    if (!writer || !migrations_run(writer, store->folder) ||
        !database_script(writer, SETTINGS_OF_ALL "PRAGMA secure_delete = ON"))
        return false;
    sqlite3_wal_hook(writer->handle, count_commit, store);
    /* The last run may have died between deleting and wiping. */
    wal_empty(writer);
    wal_append_nothing(writer);
    store->log_fd = open(store->log_path, O_RDONLY | O_CLOEXEC);
    if (store->log_fd < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED, "its log: %s", strerror(errno));
    filters_register(writer);
    work_files_sweep(writer);
    writer->reserve = &store->reserve;
    store->writer = TAKE(writer);
    return true;
}

static bool open_folder(struct store *store, struct planlatch_error *error) {
    if (!planlatch_make_dirs(store->folder, error))
        return false;
    AUTO_FREE char *lock_path = alloc_format("%s/lock", store->folder);
    AUTO_FREE char *what = alloc_format("the state folder %s", store->folder);
    store->lock_fd = lock_take(lock_path, what, error);
    if (store->lock_fd < 0)
        return false;

    store->reserve = reserve_of(store->folder);
    /* SQLite needs a little room even to read, and a migration may need more. */
    reserve_release(&store->reserve);
    bool opened = open_writer(store, error);
    reserve_fill(&store->reserve);
    if (!opened)
        return planlatch_fail(error, error->code, "cannot open %s: %s", store->database_path,
                              error->message);
    return true;
}

struct store *store_open(const char *folder, struct planlatch_error *error) {
    struct store *store = alloc_zeroed(1, sizeof *store);
    *store = (struct store){
        .folder = alloc_format("%s", folder),
        .database_path = alloc_format("%s/planlatch.db", folder),
        .log_path = alloc_format("%s/planlatch.db-wal", folder),
        .index_path = alloc_format("%s/search.db", folder),
        .lock_fd = -1,
        .log_fd = -1,
        .idle_mutex = PTHREAD_MUTEX_INITIALIZER,
    };
    if (open_folder(store, error))
        return store;
    store_free(store);
    return NULL;
}

size_t store_growth(struct store *store) {
    int64_t bytes = database_count(store->writer, "PRAGMA page_count", NULL) * WAL_PAGE_BYTES;
    struct stat file;
    if (bytes < 0 || stat(store->database_path, &file) < 0)
        return SIZE_MAX;
    return bytes > file.st_size ? (size_t)(bytes - file.st_size) : 0;
}

struct database *store_borrow(struct store *store, struct planlatch_error *error) {
    pthread_mutex_lock(&store->idle_mutex);
    AUTO_DATABASE struct database *database = store->idle;
    if (database)
        store->idle = database->next;
    pthread_mutex_unlock(&store->idle_mutex);
    if (database) {
        database->error = error;
        return TAKE(database);
    }

    database = database_open(store->database_path, error);
    if (!database || !database_script(database, SETTINGS_OF_ALL))
        return NULL;
    filters_register(database);
    database->reserve = &store->reserve;
    return TAKE(database);
}

void store_give_back(struct store *store, struct database *database) {
    if (!database)
        return;
    pthread_mutex_lock(&store->idle_mutex);
    LL_PREPEND(store->idle, database);
    pthread_mutex_unlock(&store->idle_mutex);
}

void store_close_idle(struct store *store) {
    pthread_mutex_lock(&store->idle_mutex);
    struct database *idle = TAKE(store->idle);
    pthread_mutex_unlock(&store->idle_mutex);
    while (idle) {
        AUTO_DATABASE struct database *closed = idle;
        idle = closed->next;
    }
}

void store_free(struct store *store) {
    if (!store)
        return;
    store_close_idle(store);
    /* The last connection folds the log into the database and removes it. */
    if (store->writer)
        sqlite3_db_config(store->writer->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    database_close(&store->writer);
    cleanup_descriptor(&store->log_fd);
    cleanup_descriptor(&store->lock_fd);
    free(store->folder);
    free(store->database_path);
    free(store->log_path);
    free(store->index_path);
    free(store->reserve.path);
    free(store);
}
