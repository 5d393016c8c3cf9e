#include "schema.h"

#include "daemon/log.h"
#include "migrations.h"
#include "proto/support/alloc.h"
#include "reserve.h"
#include "wal.h"

#include <inttypes.h>

#define APPLICATION_ID 0x504C414E /* "PLAN" */

static bool read_version(struct database *database, int64_t *version,
                         struct planlatch_error *error) {
    int64_t application, tables;
    if (!database_integer(database, "PRAGMA user_version", NULL, version, error) ||
        !database_integer(database, "PRAGMA application_id", NULL, &application, error) ||
        !database_integer(database, "SELECT count(*) FROM sqlite_schema", NULL, &tables, error))
        return false;
    if (*version > FORMAT_VERSION)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED,
                              "a newer planlatch wrote it (format version %" PRId64
                              ", and this one reads up to %d); upgrade planlatch",
                              *version, FORMAT_VERSION);
    bool is_new = *version == 0 && tables == 0;
    if (!is_new && (*version <= 0 || application != APPLICATION_ID))
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED, "it is not a planlatch database");
    return true;
}

static bool migrate(struct database *database, int64_t version, const char *folder,
                    struct planlatch_error *error) {
    AUTO_FREE char *stamp = alloc_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                         APPLICATION_ID, FORMAT_VERSION);
    bool ok = database_begin(database, error);
    for (int64_t from = version; ok && from < FORMAT_VERSION; from++)
        ok = migration_run(database, from, folder, error);
    if (database_end(database, ok && database_script(database, stamp, error), error))
        return true;
    wal_empty(database); /* gives back the room that the attempt took */
    if (version)
        planlatch_fail(error, error->code,
                       "it is still whole in format %" PRId64 ", but could not be converted: %s",
                       version, error->message);
    return false;
}

/* Format 1 could not shrink, and its search index leaves words in the pages that it gave up. The
 * daemon works without this, so a tight disk only puts it off until the next start. */
static void rewrite_if_unshrinkable(struct database *database, const char *folder) {
    int64_t bytes = 0;
    database_integer(database,
                     "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
                     "pragma_freelist_count, pragma_page_size, pragma_auto_vacuum "
                     "WHERE NOT auto_vacuum",
                     NULL, &bytes, NULL);
    if (!bytes)
        return;
    /* One copy in a scratch file, one in the log, and some to spare. */
    uint64_t needed = (uint64_t)bytes * 5 / 2;
    if (!reserve_has_room_beside(folder, needed) ||
        !database_script(database, "PRAGMA auto_vacuum = INCREMENTAL; VACUUM", NULL))
        log_line(LOG_WARNING,
                 "restart with %" PRIu64 " MiB free in %s; until then, deleting frees no room, and "
                 "may leave single words of the text in the file",
                 (needed >> 20) + 1, folder);
    wal_empty(database);
}

bool schema_bring_up_to_date(struct database *database, const char *folder,
                             struct planlatch_error *error) {
    int64_t version;
    if (!read_version(database, &version, error))
        return false;
    /* Scratch files hold plans too, so they stay in the private folder. Overwriting what a
     * migration drops would need as much room again. */
    char *settings = sqlite3_mprintf("%s PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF;"
                                     "PRAGMA temp_store_directory = %Q",
                                     version ? "" : "PRAGMA auto_vacuum = INCREMENTAL;", folder);
    bool ok = database_script(database, alloc_check(settings), error);
    sqlite3_free(settings);
    if (!ok || (version < FORMAT_VERSION && !migrate(database, version, folder, error)))
        return false;
    rewrite_if_unshrinkable(database, folder);
    return true;
}
