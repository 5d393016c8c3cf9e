#include "blocked_prompts.h"

#include "proto/support/alloc.h"

#include <inttypes.h>
#include <planlatch/outcome.h>

#define SELECT_ROWS "SELECT id, record, checksum FROM prompts WHERE "

static bool is_sound(const json_t *record) {
    return planlatch_report_decode(&(struct planlatch_report){0}, record, NULL);
}

static const struct page_rows rows = {"prompts", is_sound, "id"};

bool blocked_prompts_find(struct database *database, const char *via,
                          struct planlatch_text event_key, struct page *page) {
    return page_add_rows(page, &rows, database, SELECT_ROWS "event_key = ?1 AND via = ?2",
                         SQL_VALUES(sql_text(event_key), sql_string(via)));
}

bool blocked_prompts_load(struct database *database, int64_t id, struct page *page) {
    return page_add_rows(page, &rows, database, SELECT_ROWS "id = ?1", SQL_VALUES(sql_integer(id)));
}

bool blocked_prompts_fail_missing(struct database *database, int64_t id) {
    return planlatch_fail(database->error, PLANLATCH_ERROR_NOT_FOUND,
                          "no blocked prompt has the id %" PRId64, id);
}

bool blocked_prompts_add(struct database *database, json_t *record,
                         struct planlatch_text event_key) {
    AUTO_FREE char *text = alloc_json(record);
    if (!database_run(
            database,
            "REPLACE INTO prompts (via, event_key, session_id, created_at, record, checksum) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
            SQL_VALUES(sql_member(record, "via"), sql_text(event_key),
                       sql_member(record, "sessionId"),
                       sql_integer(fields_peek_time(record, "createdAt")), sql_string(text),
                       sql_checksum(planlatch_text_of(text)))))
        return false;
    fields_put_new(record, "id", json_integer(sqlite3_last_insert_rowid(database->handle)));
    return true;
}

bool blocked_prompts_list(struct database *database, struct planlatch_text session_id,
                          struct page *page) {
    int64_t cursor = page->cursor ? page->cursor : INT64_MAX;
    return page_add_rows(page, &rows, database,
                         SELECT_ROWS "id < ?1 AND (?2 IS NULL OR session_id = ?2) ORDER BY id DESC",
                         SQL_VALUES(sql_integer(cursor), sql_text(session_id)));
}

int64_t blocked_prompts_seen(struct database *database) {
    return database_count(database, "SELECT through FROM prompts_seen", NULL);
}

int64_t blocked_prompts_mark_seen(struct database *database, int64_t through) {
    bool ok = database_run(database,
                           "UPDATE prompts_seen SET through = "
                           "max(through, min(?1, (SELECT coalesce(max(id), 0) FROM prompts)))",
                           SQL_VALUES(sql_integer(through)));
    return ok ? blocked_prompts_seen(database) : -1;
}
