/* A released step is never edited. */
#include "migrations.h"

#include "daemon/log.h"
#include "proto/items/digest.h"
#include "proto/support/alloc.h"
#include "reserve.h"
#include "wal.h"

#include <inttypes.h>

#define APPLICATION_ID 0x504C414E /* "PLAN" */

static const char to_format_1[] =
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
    "  UNIQUE (event_id, via));";

static const char to_format_2[] =
    /* The index moves to a file of its own. */
    "DROP TABLE plan_search;"
    "DROP TABLE search_progress;"
    "DROP INDEX plans_by_session;"
    "DROP INDEX plans_pending;"
    "ALTER TABLE plans RENAME TO items;"
    "ALTER TABLE plan_texts RENAME TO item_texts;"
    "ALTER TABLE items ADD kind TEXT NOT NULL DEFAULT 'plan';"
    "ALTER TABLE items ADD host TEXT;"
    "ALTER TABLE items ADD subagent_id TEXT;"
    "ALTER TABLE items ADD repo TEXT;"
    "ALTER TABLE items ADD branch TEXT;"
    "UPDATE items SET host = host_of(record),"
    "  record = with_digest(record, (SELECT content FROM item_texts WHERE seq = items.seq));"
    "CREATE INDEX items_by_session ON items (session_id, agent, kind, subagent_id, via, host)"
    "  WHERE session_id IS NOT NULL;"
    "CREATE INDEX items_pending ON items (seq) WHERE state = 'pending';"
    "ALTER TABLE prompts RENAME event_id TO event_key;"
    "UPDATE prompts"
    "  SET event_key = json_extract(record, '$.eventId', '$.agent', '$.host', '$.sessionId')"
    "  WHERE via = 'agent' AND event_key IS NOT NULL AND json_valid(record);"
    "CREATE TABLE prompts_seen (through INTEGER NOT NULL);"
    "INSERT INTO prompts_seen"
    "  SELECT coalesce(max(id), 0) FROM prompts WHERE created_at <= (SELECT seen_time());";

static const char to_format_3[] =
    "ALTER TABLE items ADD checksum INTEGER;"
    "ALTER TABLE item_texts ADD edited_checksum INTEGER;"
    "ALTER TABLE drafts ADD checksum INTEGER;"
    "ALTER TABLE prompts ADD checksum INTEGER;"
    "CREATE TABLE deleted_ids (hash INTEGER PRIMARY KEY);"
    "CREATE TABLE dropped_items (position INTEGER PRIMARY KEY, hash INTEGER NOT NULL UNIQUE,"
    "  state TEXT NOT NULL);"
    "CREATE TABLE read_marks (position INTEGER PRIMARY KEY, session INTEGER NOT NULL UNIQUE,"
    "  body TEXT NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE INDEX turns_undelivered ON items (seq) WHERE kind = 'turn' AND awaits_delivery;"
    "CREATE TRIGGER delete_parts AFTER DELETE ON items BEGIN"
    "  DELETE FROM item_texts WHERE seq = old.seq; DELETE FROM drafts WHERE seq = old.seq; END;"
    "UPDATE items SET checksum = checksum_of(record);"
    "UPDATE item_texts SET edited_checksum = checksum_of(edited) WHERE edited IS NOT NULL;"
    "UPDATE drafts SET checksum = checksum_of(body);"
    "UPDATE prompts SET checksum = checksum_of(record);";

static const char *const steps[] = {to_format_1, to_format_2, to_format_3};
#define FORMAT_VERSION ((int)COUNT_OF(steps))

static json_t *record_of(sqlite3_value *value) {
    struct planlatch_text text = sql_argument_text(value);
    return json_loadb(text.data, text.length, JSON_ALLOW_NUL, NULL);
}

static void host_of(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    json_auto_t *record = record_of(values[0]);
    struct planlatch_text host = fields_peek(record, "host");
    sqlite3_result_text(context, host.data, (int)host.length, SQLITE_TRANSIENT);
}

/* A damaged record stays as it is, so that it does not keep all the others from opening. */
static void with_digest(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    json_auto_t *record = record_of(values[0]);
    if (!json_is_object(record)) {
        sqlite3_result_value(context, values[0]);
        return;
    }
    fields_put_new(record, "kind", json_string("plan"));
    fields_put_new(record, "digest", digest_of(record, sql_argument_text(values[1])));
    sqlite3_result_text(context, alloc_json(record), -1, free);
}

static void checksum_of(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    sqlite3_result_int64(context, sql_checksum(sql_argument_text(values[0])).integer);
}

/* The terminal inbox kept the time of the newest prompt outcome that it had shown in a file. */
static void seen_time(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count, (void)values;
    AUTO_FREE char *path =
        alloc_format("%s/prompts-seen", (const char *)sqlite3_user_data(context));
    char line[32] = "";
    FILE *file = fopen(path, "re");
    sqlite3_result_int64(context,
                         file && fgets(line, sizeof line, file) ? strtoll(line, NULL, 10) : 0);
    if (file)
        fclose(file);
}

static void add_function(struct database *database, const char *name, const char *folder,
                         void (*function)(sqlite3_context *, int, sqlite3_value **)) {
    sqlite3_create_function(database->handle, name, -1, SQLITE_UTF8, (void *)folder, function, NULL,
                            NULL);
}

static bool read_version(struct database *database, int64_t *version) {
    AUTO_QUERY struct query query =
        query_start(database,
                    "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) "
                    "FROM pragma_user_version, pragma_application_id",
                    NULL);
    if (!query_next(&query))
        return false;
    *version = query_integer(&query, 0);
    if (*version > FORMAT_VERSION)
        return planlatch_fail(database->error, PLANLATCH_ERROR_NOT_STORED,
                              "a newer planlatch wrote it (format version %" PRId64
                              ", and this one reads up to %d); upgrade planlatch",
                              *version, FORMAT_VERSION);
    bool is_new = *version == 0 && query_integer(&query, 2) == 0;
    if (!is_new && (*version <= 0 || query_integer(&query, 1) != APPLICATION_ID))
        return planlatch_fail(database->error, PLANLATCH_ERROR_NOT_STORED,
                              "it is not a planlatch database");
    return true;
}

static bool migrate(struct database *database, int64_t version, const char *folder) {
    AUTO_FREE char *stamp = alloc_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                         APPLICATION_ID, FORMAT_VERSION);
    add_function(database, "host_of", NULL, host_of);
    add_function(database, "with_digest", NULL, with_digest);
    add_function(database, "checksum_of", NULL, checksum_of);
    add_function(database, "seen_time", folder, seen_time);
    bool ok = database_begin(database);
    for (int64_t from = version; ok && from < FORMAT_VERSION; from++)
        ok = database_script(database, steps[from]);
    if (database_end(database, ok && database_script(database, stamp)))
        return true;
    struct planlatch_error cause = *database->error;
    wal_empty(database); /* gives back the room that the attempt took */
    *database->error = cause;
    return version &&
           planlatch_fail(database->error, cause.code,
                          "it is still whole in format %" PRId64 ", but could not be converted: %s",
                          version, cause.message);
}

/* Format 1 could not shrink, and its search index leaves words in the pages that it gave up. The
 * daemon works without this, so a tight disk only puts it off until the next start. */
static void rewrite_if_unshrinkable(struct database *database, const char *folder) {
    int64_t bytes =
        database_count(database,
                       "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
                       "pragma_freelist_count, pragma_page_size, pragma_auto_vacuum "
                       "WHERE NOT auto_vacuum",
                       NULL);
    if (bytes <= 0)
        return;
    /* One copy in a scratch file, one in the log, and some to spare. */
    uint64_t needed = (uint64_t)bytes * 5 / 2;
    if (!reserve_has_room_beside(folder, needed) ||
        !database_script(database, "PRAGMA auto_vacuum = INCREMENTAL; VACUUM"))
        log_line(LOG_WARNING,
                 "restart with %" PRIu64 " MiB free in %s; until then, deleting frees no room, and "
                 "may leave single words of the text in the file",
                 (needed >> 20) + 1, folder);
    wal_empty(database);
}

bool migrations_run(struct database *database, const char *folder) {
    int64_t version;
    if (!read_version(database, &version))
        return false;
    /* Scratch files hold plans too, so they stay in the private folder. Overwriting what a
     * migration drops would need as much room again. */
    char *settings = sqlite3_mprintf("%s PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF;"
                                     "PRAGMA temp_store_directory = %Q",
                                     version ? "" : "PRAGMA auto_vacuum = INCREMENTAL;", folder);
    bool ok = database_script(database, alloc_check(settings));
    sqlite3_free(settings);
    if (!ok || (version < FORMAT_VERSION && !migrate(database, version, folder)))
        return false;
    rewrite_if_unshrinkable(database, folder);
    return true;
}
