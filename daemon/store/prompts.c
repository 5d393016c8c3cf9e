#include "prompts.h"

#include "page.h"
#include "proto/support/alloc.h"

static json_t *find_event(struct store *store, struct planlatch_text event_id, const char *via,
                          struct planlatch_error *error) {
    AUTO_QUERY struct query query =
        query_start(store, "SELECT id, record FROM prompts WHERE event_id = ?1 AND via = ?2",
                    SQL_VALUES(sql_text(event_id), sql_string(via)), error);
    return page_collect(&query, &(struct page){0}, "id");
}

json_t *store_add_prompt(struct store *store, const struct planlatch_report *report,
                         enum planlatch_via via, int64_t now, bool *is_new,
                         struct planlatch_error *error) {
    const char *via_name = planlatch_via_name(via);
    json_auto_t *earlier = find_event(store, report->event_id, via_name, error);
    *is_new = earlier && json_array_size(earlier) == 0;
    if (!*is_new)
        return json_incref(json_array_get(earlier, 0));

    json_auto_t *record = planlatch_report_encode(report);
    json_object_set_new(record, "via", json_string(via_name));
    json_object_set_new(record, "createdAt", planlatch_time_encode(now));
    AUTO_FREE char *text = alloc_check(json_dumps(record, JSON_COMPACT));
    if (!database_run(store,
                      "INSERT INTO prompts (via, event_id, session_id, created_at, record) "
                      "VALUES (?1, ?2, ?3, ?4, ?5)",
                      SQL_VALUES(sql_string(via_name), sql_text(report->event_id),
                                 sql_text(report->session_id), sql_integer(now), sql_string(text)),
                      error))
        return NULL;
    json_object_set_new(record, "id", json_integer(sqlite3_last_insert_rowid(store->database)));
    return json_incref(record);
}

json_t *store_list_prompts(struct store *store, struct planlatch_text session_id, struct page *page,
                           struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(
        store,
        "SELECT id, record FROM prompts WHERE id < ?1 AND (?2 IS NULL OR session_id = ?2) "
        "ORDER BY id DESC",
        SQL_VALUES(sql_integer(page->cursor ? page->cursor : INT64_MAX), sql_text(session_id)),
        error);
    return page_collect(&query, page, "id");
}
