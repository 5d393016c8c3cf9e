#include "wal_vfs.h"

#include <pthread.h>
#include <sqlite3.h>

static sqlite3_vfs *plain_vfs, wal_vfs;
static const sqlite3_io_methods *plain_methods;
static sqlite3_io_methods log_methods;

static int write_log(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    /* Only the header is at 0, and only a new log writes one. */
    int status = offset == 0 ? plain_methods->xTruncate(file, 0) : SQLITE_OK;
    return status == SQLITE_OK ? plain_methods->xWrite(file, bytes, length, offset) : status;
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags,
                     int *flags_out) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    int status = plain_vfs->xOpen(vfs, path, file, flags, flags_out);
    if (status != SQLITE_OK || !(flags & SQLITE_OPEN_WAL))
        return status;
    pthread_mutex_lock(&mutex);
    if (!plain_methods) {
        plain_methods = file->pMethods;
        log_methods = *plain_methods;
        log_methods.xWrite = write_log;
    }
    pthread_mutex_unlock(&mutex);
    file->pMethods = &log_methods;
    return SQLITE_OK;
}

static void set_up(void) {
    /* Its statistics would have all threads share one lock for every allocation. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    plain_vfs = sqlite3_vfs_find(NULL);
    wal_vfs = *plain_vfs;
    wal_vfs.zName = "planlatch";
    wal_vfs.xOpen = open_file;
    sqlite3_vfs_register(&wal_vfs, 0);
}

const char *wal_vfs_name(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    return wal_vfs.zName;
}
