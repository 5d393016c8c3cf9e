#include "read_marks.h"

#include "proto/items/members.h"
#include "proto/support/alloc.h"

/* Nothing says when a session will have no more turns, so only the latest keep their marks. */
#define SESSIONS_WITH_MARKS_MAX 1024

static struct sql_value key_of(const struct item *turn) {
    json_auto_t *names = members_pick(turn->record, MEMBER_NAMES_CONVERSATION);
    fields_put_new(names, "via", json_string(planlatch_via_name(turn->via)));
    AUTO_FREE char *text = alloc_json(names);
    return sql_checksum(planlatch_text_of(text));
}

void read_marks_save(struct database *database, const struct item *turn, const json_t *marks) {
    AUTO_FREE char *body = alloc_json(marks);
    if (item_text(turn, "sessionId").length &&
        database_run(
            database, "REPLACE INTO read_marks (session, body, checksum) VALUES (?, ?, ?)",
            SQL_VALUES(key_of(turn), sql_string(body), sql_checksum(planlatch_text_of(body)))))
        database_run(database, "DELETE FROM read_marks WHERE position <= last_insert_rowid() - ?1",
                     SQL_VALUES(sql_integer(SESSIONS_WITH_MARKS_MAX)));
}

json_t *read_marks_take(struct database *database, const struct item *turn) {
    AUTO_QUERY struct query query =
        query_start(database, "DELETE FROM read_marks WHERE session = ?1 RETURNING body, checksum",
                    SQL_VALUES(key_of(turn)));
    return query_next(&query) ? query_json(&query, 0) : NULL;
}
