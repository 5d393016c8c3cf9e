#include "history.h"

#include "page.h"
#include "proto/support/alloc.h"
#include "search.h"

/* Conditions that no index serves, and so can always be there. */
#define PLAIN_CONDITIONS                                                                           \
    "(?2 IS NULL OR state = ?2) AND (?3 IS NULL OR agent = ?3 COLLATE NOCASE) AND "                \
    "created_at >= ?4 AND created_at < ?5 AND (?6 IS NULL OR iif(?6 LIKE '/%', "                   \
    "instr(cwd || '/', rtrim(?6, '/') || '/') = 1, "                                               \
    "substr(rtrim(cwd, '/'), -length(?6) - 1) = '/' || ?6 COLLATE NOCASE))"

json_t *store_list_plans(struct store *store, const struct plan_filter *filter, struct page *page,
                         struct planlatch_error *error) {
    bool pending = filter->state == PLANLATCH_STATE_PENDING;
    int64_t cursor = page->cursor || pending ? page->cursor : INT64_MAX;
    AUTO_FREE char *search = search_query_of(filter->search);
    AUTO_FREE char *sql = alloc_format(
        "SELECT seq, record FROM plans WHERE %s AND %s%s%s ORDER BY seq %s",
        pending ? "state = 'pending' AND seq > ?1" : "seq < ?1", PLAIN_CONDITIONS,
        filter->session_id.data ? " AND session_id = ?7" : "",
        search ? " AND seq IN (SELECT rowid FROM plan_search WHERE plan_search MATCH ?8)" : "",
        pending ? "ASC" : "DESC");
    AUTO_QUERY struct query query = query_start(
        store, sql,
        SQL_VALUES(sql_integer(cursor), sql_string(planlatch_state_name(filter->state)),
                   sql_text(filter->agent), sql_integer(filter->since),
                   sql_integer(filter->until ? filter->until : INT64_MAX),
                   sql_text(filter->project), sql_text(filter->session_id), sql_string(search)),
        error);
    return page_collect(&query, page, NULL);
}

json_t *store_match_ids(struct store *store, struct planlatch_text prefix,
                        struct planlatch_error *error) {
    /* Ids are printable ASCII, so all that start with the prefix sort before prefix + DEL. */
    AUTO_QUERY struct query query = query_start(
        store,
        "SELECT request_id FROM plans WHERE request_id >= ?1 AND request_id < ?1 || char(127) "
        "ORDER BY request_id LIMIT 2",
        SQL_VALUES(sql_text(prefix)), error);
    json_auto_t *ids = json_array();
    while (query_next(&query))
        json_array_append_new(ids, planlatch_text_encode(query_text(&query, 0)));
    return query.ok ? json_incref(ids) : NULL;
}
