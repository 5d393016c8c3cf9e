/* A released step is never edited. */
#include "migrations.h"

#include "proto/fields.h"
#include "proto/items/digest.h"
#include "proto/support/alloc.h"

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
    "CREATE TABLE prompts_seen (through INTEGER NOT NULL);";

static const char to_format_3[] =
    "ALTER TABLE items ADD checksum INTEGER;"
    "ALTER TABLE item_texts ADD edited_checksum INTEGER;"
    "ALTER TABLE drafts ADD checksum INTEGER;"
    "ALTER TABLE prompts ADD checksum INTEGER;"
    "CREATE TABLE deleted_ids (hash INTEGER PRIMARY KEY);"
    "UPDATE items SET checksum = checksum_of(record);"
    "UPDATE item_texts SET edited_checksum = checksum_of(edited) WHERE edited IS NOT NULL;"
    "UPDATE drafts SET checksum = checksum_of(body);"
    "UPDATE prompts SET checksum = checksum_of(record);";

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
    sqlite3_result_text(context, alloc_check(json_dumps(record, JSON_COMPACT)), -1, free);
}

static void checksum_of(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    sqlite3_result_int64(context, sql_checksum(sql_argument_text(values[0])).integer);
}

/* The terminal inbox kept the time of the newest prompt outcome that it had shown in a file. */
static int64_t read_seen_time(const char *folder) {
    AUTO_FREE char *path = alloc_format("%s/prompts-seen", folder);
    char line[32] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    int64_t time = fgets(line, sizeof line, file) ? strtoll(line, NULL, 10) : 0;
    fclose(file);
    return time;
}

bool migration_run(struct database *database, int64_t version, const char *folder,
                   struct planlatch_error *error) {
    if (version == 0)
        return database_script(database, to_format_1, error);
    sqlite3 *handle = database->handle;
    if (version == 2) {
        sqlite3_create_function(handle, "checksum_of", 1, SQLITE_UTF8, NULL, checksum_of, NULL,
                                NULL);
        return database_script(database, to_format_3, error);
    }
    sqlite3_create_function(handle, "host_of", 1, SQLITE_UTF8, NULL, host_of, NULL, NULL);
    sqlite3_create_function(handle, "with_digest", 2, SQLITE_UTF8, NULL, with_digest, NULL, NULL);
    return database_script(database, to_format_2, error) &&
           database_run(database,
                        "INSERT INTO prompts_seen "
                        "SELECT coalesce(max(id), 0) FROM prompts WHERE created_at <= ?1",
                        SQL_VALUES(sql_integer(read_seen_time(folder))), error);
}
