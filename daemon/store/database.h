/* Statements and transactions, for the store's own files. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/error.h>
#include <planlatch/value.h>
#include <sqlite3.h>

struct cached_statement;

struct store {
    sqlite3 *database;
    struct cached_statement *statements;
    int lock_fd;
    uint64_t index_backlog;
};

/* search_progress.wipe: how far deleted text is from having left the index and the log. */
enum {
    WIPE_DONE,
    WIPE_NEEDED,
    WIPE_STARTED
};

struct sql_value {
    enum {
        SQL_END,
        SQL_TEXT,
        SQL_INTEGER
    } type;
    struct planlatch_text text; /* NULL in SQL when absent */
    int64_t integer;
};

#define SQL_VALUES(...) ((const struct sql_value[]){__VA_ARGS__, {0}})

static inline struct sql_value sql_text(struct planlatch_text text) {
    return (struct sql_value){.type = SQL_TEXT, .text = text};
}

static inline struct sql_value sql_string(const char *string) {
    return sql_text(planlatch_text_of(string));
}

static inline struct sql_value sql_integer(int64_t integer) {
    return (struct sql_value){.type = SQL_INTEGER, .integer = integer};
}

/* A statement in use. Declare it AUTO_QUERY; the values must outlive it. */
struct query {
    struct store *store;
    sqlite3_stmt *statement;
    struct planlatch_error *error;
    bool ok;
};

#define AUTO_QUERY CLEANUP(query_finish)

/* `values` fill ?1, ?2 and so on, and may be NULL. */
struct query query_start(struct store *store, const char *sql, const struct sql_value *values,
                         struct planlatch_error *error);

/* True for a row. Otherwise `ok` tells the end from a failure. */
bool query_next(struct query *query);
void query_finish(struct query *query);

int64_t query_integer(const struct query *query, int column);
struct planlatch_text query_text(const struct query *query, int column);

/* A column that holds a JSON object. A damaged one fails the query. */
json_t *query_json(struct query *query, int column);

bool database_run(struct store *store, const char *sql, const struct sql_value *values,
                  struct planlatch_error *error);

/* The first column of the first row; 0 when there is none. */
bool database_integer(struct store *store, const char *sql, const struct sql_value *values,
                      int64_t *integer, struct planlatch_error *error);

bool database_begin(struct store *store, struct planlatch_error *error);

/* Commits if `ok`, else rolls back. True when committed. */
bool database_end(struct store *store, bool ok, struct planlatch_error *error);

/* Turns SQLite's last failure into an error, and logs it. */
bool database_fail(struct store *store, struct planlatch_error *error);
void database_close(struct store *store);
