/* One SQLite connection, with its statements and transactions. One thread uses it at a time. */
#pragma once

#include "proto/fields.h"
#include "proto/support/cleanup.h"
#include <sqlite3.h>

struct cached_statement;
struct reserve;

/* How a piece of long work has gone. */
enum step {
    STEP_MORE,
    STEP_DONE,
    STEP_FAILED,
};

struct database {
    sqlite3 *handle;
    struct planlatch_error *error; /* of its present user, for any failure with it; may be NULL */
    struct cached_statement *statements;
    const struct reserve *reserve; /* may be NULL; for what must be stored even on a full disk */
    bool is_full;                  /* the last statement failed for lack of room */
    bool damaged;                  /* a failure has shown that the file is corrupt */
    struct database *next;         /* for whoever keeps it in a list */
};

#define AUTO_DATABASE CLEANUP(database_close)

/* It keeps `error`. Closing leaves the write-ahead log as it is. */
struct database *database_open(const char *path, struct planlatch_error *error);
void database_close(struct database **closed);

/* If the last statement failed for lack of room, lets go of the reserve. True if it did, and then
 * the work is worth another try. */
bool database_make_room(struct database *database);

/* Whether it waits a moment for a lock, as it does at first, or fails at once. */
void database_wait_for_locks(struct database *database, bool wait);

struct sql_value {
    enum {
        SQL_END,
        SQL_TEXT,
        SQL_INTEGER,
        SQL_POINTER,
    } type;
    struct planlatch_text text; /* NULL in SQL when absent */
    int64_t integer;
    const void *pointer; /* for a function of ours that the statement calls */
};

#define SQL_VALUES(...) ((const struct sql_value[]){__VA_ARGS__, {0}})

static inline struct sql_value sql_text(struct planlatch_text text) {
    return (struct sql_value){.type = SQL_TEXT, .text = text};
}

static inline struct sql_value sql_string(const char *string) {
    return sql_text(planlatch_text_of(string));
}

static inline struct sql_value sql_member(const json_t *record, const char *name) {
    return sql_text(fields_peek(record, name));
}

static inline struct sql_value sql_integer(int64_t integer) {
    return (struct sql_value){.type = SQL_INTEGER, .integer = integer};
}

static inline struct sql_value sql_pointer(const void *pointer) {
    return (struct sql_value){.type = SQL_POINTER, .pointer = pointer};
}

/* An argument of such a function. */
struct planlatch_text sql_argument_text(sqlite3_value *argument);
const void *sql_argument_pointer(sqlite3_value *argument);

/* Stored beside a text, to tell later whether that was damaged. NULL in SQL for an absent text. */
struct sql_value sql_checksum(struct planlatch_text text);

/* A statement in use. Declare it AUTO_QUERY; the values must outlive it. */
struct query {
    struct database *database;
    sqlite3_stmt *statement;
    bool ok;
};

#define AUTO_QUERY CLEANUP(query_finish)

/* `values` fill ?1, ?2 and so on, and may be NULL. */
struct query query_start(struct database *database, const char *sql,
                         const struct sql_value *values);

/* True for a row. Otherwise `ok` tells the end from a failure. */
bool query_next(struct query *query);
void query_finish(struct query *query);

int64_t query_integer(const struct query *query, int column);
struct planlatch_text query_text(const struct query *query, int column);

/* For a column whose checksum is the next. The second gives a JSON object, or NULL if damaged. */
bool query_is_intact(const struct query *query, int column);
json_t *query_json(const struct query *query, int column);

bool database_run(struct database *database, const char *sql, const struct sql_value *values);

/* Several statements, with no values. */
bool database_script(struct database *database, const char *sql);

/* The first column of the first row, which must not be negative. 0 if there is none, and -1 for a
 * failure. */
int64_t database_count(struct database *database, const char *sql, const struct sql_value *values);

bool database_begin(struct database *database);

/* Until database_end, every read sees the database as of one moment. */
bool database_begin_reading(struct database *database);

/* Commits if `ok`, else rolls back. True when committed. */
bool database_end(struct database *database, bool ok);

/* Turns SQLite's last failure into an error, and logs it. */
bool database_fail(struct database *database);
