/* For LD_PRELOAD. While the file $CHECKPOINT_GATE exists, each passive checkpoint of the store
 * stops as it reads the log's header, and goes on when the file that it makes, $CHECKPOINT_HELD, is
 * gone. */
#include <dlfcn.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

/* ASan otherwise refuses to start behind a preloaded library. */
const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

static _Thread_local const sqlite3_io_methods *real_methods;

static void hold(sqlite3_file *file) {
    const char *gate = getenv("CHECKPOINT_GATE"), *held = getenv("CHECKPOINT_HELD");
    file->pMethods = real_methods;
    if (gate && held && access(gate, F_OK) == 0) {
        close(creat(held, 0600));
        while (access(gate, F_OK) == 0 && access(held, F_OK) == 0)
            usleep(1000);
    }
    real_methods->xShmBarrier(file);
}

int sqlite3_wal_checkpoint_v2(sqlite3 *database, const char *name, int mode, int *pages,
                              int *copied) {
    __typeof__(sqlite3_wal_checkpoint_v2) *real = dlsym(RTLD_NEXT, "sqlite3_wal_checkpoint_v2");
    __typeof__(sqlite3_file_control) *control = dlsym(RTLD_NEXT, "sqlite3_file_control");
    if (mode != SQLITE_CHECKPOINT_PASSIVE)
        return real(database, name, mode, pages, copied);
    sqlite3_file *file;
    control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    real_methods = file->pMethods;
    sqlite3_io_methods holding = *real_methods;
    holding.xShmBarrier = hold;
    file->pMethods = &holding;
    int status = real(database, name, mode, pages, copied);
    file->pMethods = real_methods;
    return status;
}
