#include "database.h"

#include "daemon/log.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <uthash.h>

struct cached_statement {
    sqlite3_stmt *statement;
    UT_hash_handle by_sql;
};

bool database_fail(struct store *store, struct planlatch_error *error) {
    int code = sqlite3_errcode(store->database) & 0xFF;
    int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->database) : 0;
    planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED, "the store failed: %s%s%s",
                   sqlite3_errmsg(store->database), cause ? ": " : "",
                   cause ? strerror(cause) : "");
    log_line(LOG_ERR, "%s", error->message);
    return false;
}

static sqlite3_stmt *prepare(struct store *store, const char *sql) {
    struct cached_statement *cached;
    size_t length = strlen(sql);
    HASH_FIND(by_sql, store->statements, sql, length, cached);
    if (cached)
        return cached->statement;

    sqlite3_stmt *statement;
    if (sqlite3_prepare_v3(store->database, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL))
        return NULL;
    cached = alloc_zeroed(1, sizeof *cached);
    cached->statement = statement;
    HASH_ADD_KEYPTR(by_sql, store->statements, sqlite3_sql(statement), length, cached);
    return statement;
}

void database_close(struct store *store) {
    struct cached_statement *cached = store->statements;
    HASH_CLEAR(by_sql, store->statements);
    while (cached) {
        AUTO_FREE struct cached_statement *done = cached;
        cached = done->by_sql.next;
        sqlite3_finalize(done->statement);
    }
    sqlite3_close(store->database);
}

struct query query_start(struct store *store, const char *sql, const struct sql_value *values,
                         struct planlatch_error *error) {
    sqlite3_stmt *statement = prepare(store, sql);
    bool ok = statement != NULL;
    /* A composed statement need not use the last of the values. */
    for (int i = 1; ok && values && values->type && i <= sqlite3_bind_parameter_count(statement);
         i++, values++)
        ok = SQLITE_OK ==
             (values->type == SQL_INTEGER
                  ? sqlite3_bind_int64(statement, i, values->integer)
                  : sqlite3_bind_text64(statement, i, values->text.data, values->text.length,
                                        SQLITE_STATIC, SQLITE_UTF8));
    return (struct query){store, statement, error, ok || database_fail(store, error)};
}

bool query_next(struct query *query) {
    if (!query->ok)
        return false;
    int status = sqlite3_step(query->statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        query->ok = database_fail(query->store, query->error);
    return status == SQLITE_ROW;
}

void query_finish(struct query *query) {
    if (!query->statement)
        return;
    sqlite3_reset(query->statement);
    sqlite3_clear_bindings(query->statement);
}

int64_t query_integer(const struct query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

struct planlatch_text query_text(const struct query *query, int column) {
    const char *data = (const char *)sqlite3_column_text(query->statement, column);
    return (struct planlatch_text){data, (size_t)sqlite3_column_bytes(query->statement, column)};
}

json_t *query_json(struct query *query, int column) {
    struct planlatch_text text = query_text(query, column);
    json_auto_t *json = json_loadb(text.data, text.length, JSON_ALLOW_NUL, NULL);
    if (json_is_object(json))
        return json_incref(json);
    query->ok = planlatch_fail(query->error, PLANLATCH_ERROR_NOT_STORED,
                               "the store failed: a record in the database is corrupt");
    log_line(LOG_ERR, "%s", query->error->message);
    return NULL;
}

bool database_run(struct store *store, const char *sql, const struct sql_value *values,
                  struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(store, sql, values, error);
    while (query_next(&query))
        continue;
    return query.ok;
}

bool database_integer(struct store *store, const char *sql, const struct sql_value *values,
                      int64_t *integer, struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(store, sql, values, error);
    *integer = query_next(&query) ? query_integer(&query, 0) : 0;
    return query.ok;
}

bool database_begin(struct store *store, struct planlatch_error *error) {
    return database_run(store, "BEGIN IMMEDIATE", NULL, error);
}

bool database_end(struct store *store, bool ok, struct planlatch_error *error) {
    if (ok && database_run(store, "COMMIT", NULL, error))
        return true;
    if (!sqlite3_get_autocommit(store->database))
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    return false;
}
