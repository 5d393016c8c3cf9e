#include "drafts.h"

#include "database.h"
#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>

json_t *store_load_draft(struct store *store, int64_t seq, struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(store, "SELECT body FROM drafts WHERE seq = ?1",
                                                SQL_VALUES(sql_integer(seq)), error);
    if (query_next(&query))
        return query_json(&query, 0);
    return query.ok ? json_object() : NULL;
}

bool store_save_draft(struct store *store, int64_t seq, const json_t *draft,
                      struct planlatch_error *error) {
    AUTO_FREE char *body = alloc_check(json_dumps(draft, JSON_COMPACT));
    if (strlen(body) > PLANLATCH_LINE_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "the draft would be larger than %zu MiB", PLANLATCH_LINE_MAX >> 20);
    return database_run(store, "INSERT OR REPLACE INTO drafts (seq, body) VALUES (?1, ?2)",
                        SQL_VALUES(sql_integer(seq), sql_string(body)), error);
}
