#include "history.h"

#include "page.h"
#include "proto/alloc.h"

json_t *store_list_plans(struct store *store, const struct plan_filter *filter, struct page *page,
                         struct planlatch_error *error) {
    bool pending = filter->state == PLANLATCH_STATE_PENDING;
    int64_t cursor = page->cursor || pending ? page->cursor : INT64_MAX;
    AUTO_FREE char *sql = alloc_format(
        "SELECT seq, record FROM plans WHERE %s%s ORDER BY seq %s",
        pending ? "state = 'pending' AND seq > ?1" : "(?2 IS NULL OR state = ?2) AND seq < ?1",
        filter->session_id.data ? " AND session_id = ?3" : "", pending ? "ASC" : "DESC");
    AUTO_QUERY struct query query =
        query_start(store, sql,
                    SQL_VALUES(sql_integer(cursor), sql_string(planlatch_state_name(filter->state)),
                               sql_text(filter->session_id)),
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
