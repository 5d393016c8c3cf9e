#include "database.h"

#include "daemon/log.h"
#include "proto/support/alloc.h"
#include "reserve.h"

#include <endian.h>
#include <errno.h>
#include <sodium.h>
#include <string.h>
#include <uthash.h>

/* Only someone's sqlite3 shell holds a lock for longer than an instant. */
#define BUSY_TIMEOUT_MS 100

#define POINTER_TYPE "planlatch"

struct cached_statement {
    sqlite3_stmt *statement;
    UT_hash_handle by_sql;
};

bool database_fail(struct database *database) {
    int code = sqlite3_errcode(database->handle) & 0xFF;
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN
                    ? sqlite3_system_errno(database->handle)
                    : 0;
    database->damaged |= code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    database->is_full = code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT;
    AUTO_FREE char *message =
        alloc_format("the store failed: %s%s%s", sqlite3_errmsg(database->handle),
                     cause ? ": " : "", cause ? strerror(cause) : "");
    log_line(LOG_ERR, "%s", message);
    return planlatch_fail(database->error, PLANLATCH_ERROR_NOT_STORED, "%s", message);
}

bool database_make_room(struct database *database) {
    if (!database->is_full || !database->reserve)
        return false;
    reserve_release(database->reserve);
    return true;
}

void database_wait_for_locks(struct database *database, bool wait) {
    sqlite3_busy_timeout(database->handle, wait ? BUSY_TIMEOUT_MS : 0);
}

struct database *database_open(const char *path, struct planlatch_error *error) {
    AUTO_DATABASE struct database *database = alloc_zeroed(1, sizeof *database);
    database->error = error;
    if (sqlite3_open_v2(path, &database->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        NULL)) {
        database_fail(database);
        return NULL;
    }
    database_wait_for_locks(database, true);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return TAKE(database);
}

static sqlite3_stmt *prepare(struct database *database, const char *sql) {
    struct cached_statement *cached;
    size_t length = strlen(sql);
    HASH_FIND(by_sql, database->statements, sql, length, cached);
    if (cached)
        return cached->statement;

    sqlite3_stmt *statement;
    if (sqlite3_prepare_v3(database->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL))
        return NULL;
    cached = alloc_zeroed(1, sizeof *cached);
    cached->statement = statement;
    HASH_ADD_KEYPTR(by_sql, database->statements, sqlite3_sql(statement), length, cached);
    return statement;
}

void database_close(struct database **closed) {
    AUTO_FREE struct database *database = TAKE(*closed);
    if (!database)
        return;
    struct cached_statement *cached = database->statements;
    HASH_CLEAR(by_sql, database->statements);
    while (cached) {
        AUTO_FREE struct cached_statement *done = cached;
        cached = done->by_sql.next;
        sqlite3_finalize(done->statement);
    }
    sqlite3_close(database->handle);
}

static int bind_value(sqlite3_stmt *statement, int number, const struct sql_value *value) {
    if (value->type == SQL_INTEGER)
        return sqlite3_bind_int64(statement, number, value->integer);
    if (value->type == SQL_POINTER)
        return sqlite3_bind_pointer(statement, number, (void *)value->pointer, POINTER_TYPE, NULL);
    return sqlite3_bind_text64(statement, number, value->text.data, value->text.length,
                               SQLITE_STATIC, SQLITE_UTF8);
}

struct planlatch_text sql_argument_text(sqlite3_value *argument) {
    const char *data = (const char *)sqlite3_value_text(argument);
    return (struct planlatch_text){data, (size_t)sqlite3_value_bytes(argument)};
}

const void *sql_argument_pointer(sqlite3_value *argument) {
    return sqlite3_value_pointer(argument, POINTER_TYPE);
}

struct query query_start(struct database *database, const char *sql,
                         const struct sql_value *values) {
    database->is_full = false;
    sqlite3_stmt *statement = prepare(database, sql);
    bool ok = statement != NULL;
    /* A composed statement need not use the last of the values. */
    for (int i = 1; ok && values && values->type && i <= sqlite3_bind_parameter_count(statement);
         i++, values++)
        ok = bind_value(statement, i, values) == SQLITE_OK;
    return (struct query){database, statement, ok || database_fail(database)};
}

bool query_next(struct query *query) {
    if (!query->ok)
        return false;
    int status = sqlite3_step(query->statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        query->ok = database_fail(query->database);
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

struct sql_value sql_checksum(struct planlatch_text text) {
    static const unsigned char no_key[crypto_shorthash_KEYBYTES];
    if (!text.data)
        return sql_text(text);
    uint64_t hash;
    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)text.data, text.length, no_key);
    return sql_integer((int64_t)le64toh(hash));
}

bool query_is_intact(const struct query *query, int column) {
    return sql_checksum(query_text(query, column)).integer == query_integer(query, column + 1);
}

json_t *query_json(const struct query *query, int column) {
    struct planlatch_text text = query_text(query, column);
    json_auto_t *json = json_loadb(text.data, text.length, JSON_ALLOW_NUL, NULL);
    return json_is_object(json) && query_is_intact(query, column) ? TAKE(json) : NULL;
}

bool database_run(struct database *database, const char *sql, const struct sql_value *values) {
    AUTO_QUERY struct query query = query_start(database, sql, values);
    while (query_next(&query))
        continue;
    return query.ok;
}

bool database_script(struct database *database, const char *sql) {
    return sqlite3_exec(database->handle, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(database);
}

int64_t database_count(struct database *database, const char *sql, const struct sql_value *values) {
    AUTO_QUERY struct query query = query_start(database, sql, values);
    return query_next(&query) ? query_integer(&query, 0) : query.ok ? 0 : -1;
}

bool database_begin(struct database *database) {
    return database_run(database, "BEGIN IMMEDIATE", NULL);
}

bool database_begin_reading(struct database *database) {
    return database_run(database, "BEGIN", NULL);
}

bool database_end(struct database *database, bool ok) {
    if (ok && database_run(database, "COMMIT", NULL))
        return true;
    if (!sqlite3_get_autocommit(database->handle))
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    return false;
}
