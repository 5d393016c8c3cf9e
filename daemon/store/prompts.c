#include "prompts.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <inttypes.h>
#include <planlatch/outcome.h>

static bool is_sound(const json_t *record) {
    return planlatch_report_decode(&(struct planlatch_report){0}, record, NULL);
}

static const struct page_rows rows = {"prompts", is_sound, "id"};

bool prompts_find(struct database *database, const char *via, struct planlatch_text event_key,
                  struct page *page, struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(
        database, "SELECT id, record, checksum FROM prompts WHERE event_key = ?1 AND via = ?2",
        SQL_VALUES(sql_text(event_key), sql_string(via)), error);
    return page_add_rows(page, &query, &rows);
}

bool prompts_load(struct database *database, int64_t id, struct page *page,
                  struct planlatch_error *error) {
    AUTO_QUERY struct query query =
        query_start(database, "SELECT id, record, checksum FROM prompts WHERE id = ?1",
                    SQL_VALUES(sql_integer(id)), error);
    return page_add_rows(page, &query, &rows);
}

bool prompts_fail_missing(int64_t id, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "no blocked prompt has the id %" PRId64,
                          id);
}

bool prompts_add(struct database *database, json_t *record, struct planlatch_text event_key,
                 int64_t time, struct planlatch_error *error) {
    AUTO_FREE char *text = alloc_check(json_dumps(record, JSON_COMPACT));
    if (!database_run(
            database,
            "REPLACE INTO prompts (via, event_key, session_id, created_at, record, checksum) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
            SQL_VALUES(sql_text(fields_peek(record, "via")), sql_text(event_key),
                       sql_text(fields_peek(record, "sessionId")), sql_integer(time),
                       sql_string(text), sql_checksum(planlatch_text_of(text))),
            error))
        return false;
    fields_put_new(record, "id", json_integer(sqlite3_last_insert_rowid(database->handle)));
    return true;
}

bool prompts_list(struct database *database, struct planlatch_text session_id, struct page *page,
                  struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(
        database,
        "SELECT id, record, checksum FROM prompts WHERE id < ?1 AND (?2 IS NULL OR session_id = "
        "?2) "
        "ORDER BY id DESC",
        SQL_VALUES(sql_integer(page->cursor ? page->cursor : INT64_MAX), sql_text(session_id)),
        error);
    return page_add_rows(page, &query, &rows);
}

bool prompts_load_seen(struct database *database, int64_t *through, struct planlatch_error *error) {
    return database_integer(database, "SELECT through FROM prompts_seen", NULL, through, error);
}

bool prompts_mark_seen(struct database *database, int64_t through, struct planlatch_error *error) {
    return database_run(database,
                        "UPDATE prompts_seen SET through = "
                        "max(through, min(?1, (SELECT coalesce(max(id), 0) FROM prompts)))",
                        SQL_VALUES(sql_integer(through)), error);
}
