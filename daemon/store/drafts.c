#include "drafts.h"

#include "daemon/log.h"
#include "items.h"
#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>

json_t *drafts_load(struct database *database, struct planlatch_text id,
                    struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(database,
                                                "SELECT body, drafts.checksum FROM items LEFT JOIN "
                                                "drafts USING (seq) WHERE request_id = ?1",
                                                SQL_VALUES(sql_text(id)), error);
    if (!query_next(&query)) {
        if (query.ok)
            items_fail_missing(id, KIND_ANY, error);
        return NULL;
    }
    json_t *saved = query_json(&query, 0);
    if (saved)
        return saved;
    if (query_text(&query, 0).data)
        log_line(LOG_ERR, "a draft is damaged, and is left out");
    return json_pack("{so si s{}}", "requestId", planlatch_text_encode(id), "version", 0, "draft");
}

bool drafts_save(struct database *database, int64_t seq, const json_t *saved,
                 struct planlatch_error *error) {
    AUTO_FREE char *body = alloc_check(json_dumps(saved, JSON_COMPACT));
    if (strlen(body) > PLANLATCH_LINE_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "the draft would be larger than %zu MiB", PLANLATCH_LINE_MAX >> 20);
    return database_run(
        database, "INSERT OR REPLACE INTO drafts (seq, body, checksum) VALUES (?1, ?2, ?3)",
        SQL_VALUES(sql_integer(seq), sql_string(body), sql_checksum(planlatch_text_of(body))),
        error);
}
