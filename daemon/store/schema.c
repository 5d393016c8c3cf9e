#include "schema.h"

#include <inttypes.h>

#define APPLICATION_ID 0x504C414E /* "PLAN" */

/* Entry N takes a database from version N to N + 1. A released entry is never edited. */
static const char *const migrations[] = {
    "CREATE TABLE plans ("
    "  seq INTEGER PRIMARY KEY,"
    "  request_id TEXT NOT NULL UNIQUE,"
    "  via TEXT NOT NULL,"
    "  agent TEXT,"
    "  session_id TEXT,"
    "  cwd TEXT,"
    "  created_at INTEGER NOT NULL,"
    "  content_length INTEGER NOT NULL,"
    "  state TEXT NOT NULL,"
    "  completed_at INTEGER NOT NULL,"
    "  awaits_delivery INTEGER NOT NULL,"
    "  record TEXT NOT NULL);"
    "CREATE INDEX plans_by_session ON plans (session_id) WHERE session_id IS NOT NULL;"
    "CREATE INDEX plans_pending ON plans (seq) WHERE state = 'pending';"
    /* Apart from the record, so that a change of state does not rewrite a long plan. */
    "CREATE TABLE plan_texts (seq INTEGER PRIMARY KEY, summary TEXT NOT NULL, content TEXT,"
    "  edited TEXT);"
    "CREATE TABLE drafts (seq INTEGER PRIMARY KEY, body TEXT NOT NULL);"
    "CREATE VIRTUAL TABLE plan_search USING fts5 (summary, content, content = plan_texts,"
    "  content_rowid = seq, columnsize = 0, tokenize = 'unicode61 remove_diacritics 2');"
    "CREATE TABLE search_progress (indexed_through INTEGER NOT NULL, wipe INTEGER NOT NULL);"
    "INSERT INTO search_progress VALUES (0, 0);"
    "CREATE TABLE prompts ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  via TEXT NOT NULL,"
    "  event_id TEXT,"
    "  session_id TEXT,"
    "  created_at INTEGER NOT NULL,"
    "  record TEXT NOT NULL,"
    "  UNIQUE (event_id, via));",
};

#define SCHEMA_VERSION ((int64_t)COUNT_OF(migrations))

bool schema_check(struct store *store, int64_t *version, struct planlatch_error *error) {
    int64_t application, tables;
    if (!database_integer(store, "PRAGMA user_version", NULL, version, error) ||
        !database_integer(store, "PRAGMA application_id", NULL, &application, error) ||
        !database_integer(store, "SELECT count(*) FROM sqlite_schema", NULL, &tables, error))
        return false;
    if (*version > SCHEMA_VERSION)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED,
                              "a newer planlatch wrote it (format version %" PRId64
                              ", and this one reads up to %" PRId64 "); upgrade planlatch",
                              *version, SCHEMA_VERSION);
    bool is_new = *version == 0 && tables == 0;
    return is_new || (*version > 0 && application == APPLICATION_ID) ||
           planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED, "it is not a planlatch database");
}

static bool run_script(struct store *store, const char *script, struct planlatch_error *error) {
    return sqlite3_exec(store->database, script, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(store, error);
}

bool schema_migrate(struct store *store, int64_t version, struct planlatch_error *error) {
    if (version == SCHEMA_VERSION)
        return true;
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %" PRId64,
             APPLICATION_ID, SCHEMA_VERSION);
    bool ok = database_begin(store, error);
    for (; ok && version < SCHEMA_VERSION; version++)
        ok = run_script(store, migrations[version], error);
    return database_end(store, ok && run_script(store, stamp, error), error);
}
