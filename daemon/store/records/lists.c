#include "lists.h"

#include "daemon/log.h"
#include "item.h"
#include "proto/support/alloc.h"

#include <inttypes.h>

/* Conditions that no index serves, and so can always be there. */
#define PLAIN_CONDITIONS                                                                           \
    "(?3 IS NULL OR state = ?3) AND created_at >= ?4 AND created_at < ?5 AND "                     \
    "coalesce(kind = ?6, kind != 'turn' OR ?10) AND awaits_delivery >= ?9 AND " FILTERS_SQL

void page_deinit(struct page *page) {
    json_decref(TAKE(page->records));
}

bool page_add_rows(struct page *page, const struct page_rows *rows, struct database *database,
                   const char *sql, const struct sql_value *values) {
    AUTO_QUERY struct query query = query_start(database, sql, values);
    if (!page->records)
        page->records = json_array();
    while (query_next(&query)) {
        page->has_more =
            (int64_t)json_array_size(page->records) == page->limit || page->bytes > PAGE_BYTES_MAX;
        if (page->has_more)
            break;
        page->cursor = query_integer(&query, 0);
        json_auto_t *record = query_json(&query, 1);
        if (!record || !rows->is_sound(record)) {
            log_line(LOG_ERR, "the record in row %" PRId64 " of %s is damaged, and is left out",
                     page->cursor, rows->table);
            page->damaged++;
            continue;
        }
        if (rows->position_name)
            json_object_set_new(record, rows->position_name, json_integer(page->cursor));
        if (page->complete && !page->complete(page, record))
            continue;
        page->bytes += query_text(&query, 1).length;
        json_array_append(page->records, record);
    }
    return query.ok;
}

bool list_is_oldest_first(const struct item_filter *filter) {
    return filter->state == PLANLATCH_STATE_PENDING;
}

/* The part of the condition that can spare SQLite a look at every item. */
static const char *narrowing_of(const struct item_filter *filter, const char *among) {
    if (among)
        return " AND seq IN (SELECT value FROM json_each(?8)) AND (?7 IS NULL OR session_id = ?7)";
    if (filter->session_id.data)
        return " AND seq IN (SELECT seq FROM items WHERE session_id = ?7)";
    return "";
}

bool list_items(struct database *database, const struct item_filter *filter, const char *among,
                struct page *page) {
    static const struct page_rows rows = {"items", item_record_is_sound, NULL};
    bool rising = list_is_oldest_first(filter);
    int64_t cursor = page->cursor || rising ? page->cursor : INT64_MAX;
    AUTO_FREE char *sql =
        alloc_format("SELECT seq, record, checksum FROM items WHERE %s AND %s%s ORDER BY seq %s",
                     rising ? "state = 'pending' AND seq > ?2" : "seq < ?2", PLAIN_CONDITIONS,
                     narrowing_of(filter, among), rising ? "ASC" : "DESC");
    return page_add_rows(
        page, &rows, database, sql,
        SQL_VALUES(sql_pointer(filter->filters), sql_integer(cursor),
                   sql_string(planlatch_state_name(filter->state)), sql_integer(filter->since),
                   sql_integer(filter->until ? filter->until : INT64_MAX),
                   sql_string(kind_name(filter->kinds.among)), sql_text(filter->session_id),
                   sql_string(among), sql_integer(filter->undelivered),
                   sql_integer(filter->kinds.has_turns)));
}
