#include "lists.h"

#include "item.h"
#include "proto/support/alloc.h"

/* Conditions that no index serves, and so can always be there. */
#define PLAIN_CONDITIONS                                                                           \
    "(?2 IS NULL OR state = ?2) AND (?3 IS NULL OR agent = ?3 COLLATE NOCASE) AND "                \
    "created_at >= ?4 AND created_at < ?5 AND (?6 IS NULL OR iif(?6 LIKE '/%', "                   \
    "instr(cwd || '/', rtrim(?6, '/') || '/') = 1, "                                               \
    "repo = ?6 COLLATE NOCASE OR "                                                                 \
    "substr(rtrim(cwd, '/'), -length(?6) - 1) = '/' || ?6 COLLATE NOCASE)) AND "                   \
    "(?9 IS NULL OR kind = ?9) AND (?10 IS NULL OR host = ?10 COLLATE NOCASE) AND "                \
    "(?11 IS NULL OR repo = ?11 COLLATE NOCASE) AND "                                              \
    "(?12 IS NULL OR branch = ?12 COLLATE NOCASE) AND awaits_delivery >= ?13"

static const struct page_rows rows = {"items", item_record_is_sound, NULL};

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
                struct page *page, struct planlatch_error *error) {
    bool rising = list_is_oldest_first(filter);
    int64_t cursor = page->cursor || rising ? page->cursor : INT64_MAX;
    AUTO_FREE char *sql =
        alloc_format("SELECT seq, record, checksum FROM items WHERE %s AND %s%s ORDER BY seq %s",
                     rising ? "state = 'pending' AND seq > ?1" : "seq < ?1", PLAIN_CONDITIONS,
                     narrowing_of(filter, among), rising ? "ASC" : "DESC");
    AUTO_QUERY struct query query =
        query_start(database, sql,
                    SQL_VALUES(sql_integer(cursor), sql_string(planlatch_state_name(filter->state)),
                               sql_text(filter->agent), sql_integer(filter->since),
                               sql_integer(filter->until ? filter->until : INT64_MAX),
                               sql_text(filter->project), sql_text(filter->session_id),
                               sql_string(among), sql_string(kind_name(filter->kind)),
                               sql_text(filter->host), sql_text(filter->repo),
                               sql_text(filter->branch), sql_integer(filter->undelivered)),
                    error);
    return page_add_rows(page, &query, &rows);
}
