#include "items.h"

#include "daemon/log.h"
#include "reserve.h"

#include <inttypes.h>

#define ITEM_COLUMNS "seq, content_length, record, checksum, request_id"
#define SELECT_ITEM "SELECT " ITEM_COLUMNS " FROM items "

#define PLANS_OF_SESSION "session_id = ?1 AND agent IS ?2 AND kind = 'plan' AND subagent_id IS ?3"
#define SESSION_VALUES(session)                                                                    \
    SQL_VALUES(sql_text((session)->session_id), sql_text((session)->agent),                        \
               sql_text((session)->subagent_id), sql_string(planlatch_via_name((session)->via)),   \
               sql_text((session)->host))

static bool load(struct database *database, const char *sql, const struct sql_value *values,
                 struct item *item, struct planlatch_error *error) {
    item_deinit(item);
    AUTO_QUERY struct query query = query_start(database, sql, values, error);
    if (!query_next(&query))
        return query.ok;
    *item = (struct item){.record = query_json(&query, 2),
                          .seq = query_integer(&query, 0),
                          .content_length = (size_t)query_integer(&query, 1)};
    if (!item_record_is_sound(item->record) ||
        !planlatch_text_equal(item_id(item), query_text(&query, 4))) {
        log_line(LOG_ERR, "the record in row %" PRId64 " of items is damaged, and is left out",
                 item->seq);
        json_decref(TAKE(item->record));
    }
    return true;
}

bool items_load(struct database *database, struct planlatch_text id, struct item *item,
                struct planlatch_error *error) {
    return load(database, SELECT_ITEM "WHERE request_id = ?1", SQL_VALUES(sql_text(id)), item,
                error);
}

bool items_load_next_pending(struct database *database, int64_t seq, struct item *item,
                             struct planlatch_error *error) {
    return load(database, SELECT_ITEM "WHERE state = 'pending' AND seq > ?1 ORDER BY seq LIMIT 1",
                SQL_VALUES(sql_integer(seq)), item, error);
}

bool items_load_latest_plan(struct database *database, const struct session_key *session,
                            struct item *item, struct planlatch_error *error) {
    return load(database,
                SELECT_ITEM "WHERE " PLANS_OF_SESSION
                            " AND via = ?4 AND host IS ?5 ORDER BY seq DESC LIMIT 1",
                SESSION_VALUES(session), item, error);
}

bool items_load_open_plan(struct database *database, const struct session_key *session,
                          struct item *item, struct planlatch_error *error) {
    static const char sql[] =
        "WITH open AS (SELECT * FROM items WHERE state IN ('pending', 'abandoned') AND seq IN ("
        "  SELECT max(seq) FROM items WHERE " PLANS_OF_SESSION
        "  AND via IN (?4, 'agent') AND (?5 IS NULL OR host = ?5) GROUP BY via, host)) "
        "SELECT " ITEM_COLUMNS " FROM open "
        "WHERE (SELECT count(*) FROM (SELECT DISTINCT host FROM open)) = 1 "
        "ORDER BY via = ?4 DESC LIMIT 1";
    return load(database, sql, SESSION_VALUES(session), item, error);
}

bool items_fail_missing(struct planlatch_text id, enum kind among, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "no %s has the id \"%.128s\"",
                          kind_noun(among), id.data);
}

static bool fail_damaged(struct planlatch_text id, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND,
                          "\"%.128s\" was damaged in the store, so it cannot be shown", id.data);
}

bool items_require(struct database *database, struct planlatch_text id, enum kind among,
                   struct item *item, struct planlatch_error *error) {
    if (!items_load(database, id, item, error))
        return false;
    if (item->seq && !item->record)
        return fail_damaged(id, error);
    if (!item->record || !kind_is_among(item_kind(item), among))
        return items_fail_missing(id, among, error);
    return true;
}

/* The text in the first column of a row of item_texts. */
static json_t *take_text(const struct query *query, bool is_intact, const struct item *item,
                         struct planlatch_error *error) {
    if (!query->ok)
        return NULL;
    struct planlatch_text text = is_intact ? query_text(query, 0) : (struct planlatch_text){0};
    json_t *json = text.data ? planlatch_text_encode(text) : json_null();
    if (is_intact && json)
        return json;
    log_line(LOG_ERR, "a text in row %" PRId64 " of item_texts is damaged, and is left out",
             item->seq);
    fail_damaged(item_id(item), error);
    return NULL;
}

json_t *items_load_content(struct database *database, const struct item *item,
                           struct planlatch_error *error) {
    AUTO_QUERY struct query query =
        query_start(database, "SELECT content FROM item_texts WHERE seq = ?1",
                    SQL_VALUES(sql_integer(item->seq)), error);
    bool is_intact = query_next(&query) && item_matches_digest(item, query_text(&query, 0));
    return take_text(&query, is_intact, item, error);
}

json_t *items_load_edit(struct database *database, const struct item *item,
                        struct planlatch_error *error) {
    AUTO_QUERY struct query query =
        query_start(database, "SELECT edited, edited_checksum FROM item_texts WHERE seq = ?1",
                    SQL_VALUES(sql_integer(item->seq)), error);
    bool is_intact = query_next(&query) && query_is_intact(&query, 0);
    return take_text(&query, is_intact, item, error);
}

bool items_mend_content(struct database *database, const struct item *item,
                        struct planlatch_text content, struct planlatch_error *error) {
    return database_run(database,
                        "INSERT INTO item_texts (seq, summary, content) VALUES (?1, '', ?2) "
                        "ON CONFLICT DO UPDATE SET content = ?2 WHERE content IS NOT ?2",
                        SQL_VALUES(sql_integer(item->seq), sql_text(content)), error);
}

bool items_came_by_control(struct database *database, int64_t seq, bool *did,
                           struct planlatch_error *error) {
    int64_t count;
    bool ok = database_integer(database, "SELECT via != 'agent' FROM items WHERE seq = ?1",
                               SQL_VALUES(sql_integer(seq)), &count, error);
    *did = count;
    return ok;
}

bool items_abandon_damaged(struct database *database, int64_t seq, int64_t time,
                           struct planlatch_error *error) {
    return database_run(database,
                        "UPDATE items SET state = 'abandoned', completed_at = ?2 WHERE seq = ?1",
                        SQL_VALUES(sql_integer(seq), sql_integer(time)), error);
}

bool items_delete(struct database *database, int64_t seq, struct planlatch_error *error) {
    static const char *const statements[] = {
        "DELETE FROM item_texts WHERE seq = ?1",
        "DELETE FROM drafts WHERE seq = ?1",
        "DELETE FROM items WHERE seq = ?1",
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(statements); i++)
        ok = database_run(database, statements[i], SQL_VALUES(sql_integer(seq)), error);
    return ok;
}

static json_t *load_whole(struct database *database, struct planlatch_text id, enum kind among,
                          struct planlatch_error *error) {
    AUTO_ITEM struct item item = {0};
    if (!items_require(database, id, among, &item, error))
        return NULL;
    json_auto_t *content = items_load_content(database, &item, error);
    if (!content)
        return NULL;
    json_auto_t *edit = items_load_edit(database, &item, error);
    if (!edit)
        return NULL;
    if (json_is_string(content))
        item_set_new(&item, "planContent", TAKE(content));
    if (json_is_string(edit))
        item_set_new(&item, "editedPlan", TAKE(edit));
    return TAKE(item.record);
}

/* Between two reads, the item could be deleted and its seq given to another text. */
json_t *items_load_whole(struct database *database, struct planlatch_text id, enum kind among,
                         struct planlatch_error *error) {
    if (!database_begin_reading(database, error))
        return NULL;
    json_t *whole = load_whole(database, id, among, error);
    database_end(database, false, NULL);
    return whole;
}

static bool update_record(struct database *database, struct item *item,
                          struct planlatch_error *error) {
    bool awaits_delivery = json_is_false(json_object_get(item->record, "delivered"));
    return database_run(database,
                        "UPDATE items SET state = ?2, completed_at = ?3, awaits_delivery = ?4, "
                        "record = ?5, checksum = ?6 WHERE seq = ?1",
                        SQL_VALUES(sql_integer(item->seq), sql_text(item_text(item, "state")),
                                   sql_integer(item_time(item, "completedAt")),
                                   sql_integer(awaits_delivery), sql_text(item_encoded(item)),
                                   sql_checksum(item_encoded(item))),
                        error);
}

static bool update(struct database *database, struct item *item, struct planlatch_text edit,
                   struct planlatch_error *error) {
    if (!edit.data) /* one statement is a transaction already */
        return update_record(database, item, error);
    bool ok =
        database_begin(database, error) && update_record(database, item, error) &&
        database_run(database,
                     "UPDATE item_texts SET edited = ?2, edited_checksum = ?3 WHERE seq = ?1",
                     SQL_VALUES(sql_integer(item->seq), sql_text(edit), sql_checksum(edit)), error);
    return database_end(database, ok, error);
}

bool items_update(struct database *database, struct item *item, struct planlatch_text edit,
                  struct planlatch_error *error) {
    if (update(database, item, edit, error))
        return true;
    if (!database->is_full || !database->reserve)
        return false;
    /* An agent may be held until this is stored. New items must not get the rest of the room. */
    reserve_release(database->reserve);
    bool ok = update(database, item, edit, error);
    reserve_fill(database->reserve);
    return ok;
}

static bool insert(struct database *database, struct item *item, struct planlatch_text content,
                   struct planlatch_error *error) {
    if (!database_run(
            database,
            "INSERT INTO items (request_id, via, agent, host, session_id, subagent_id, cwd, "
            "created_at, content_length, record, kind, repo, branch, checksum, state, "
            "completed_at, "
            "awaits_delivery) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, 'pending', 0, 0)",
            SQL_VALUES(sql_text(item_id(item)), sql_text(item_text(item, "via")),
                       sql_text(item_text(item, "agent")), sql_text(item_text(item, "host")),
                       sql_text(item_text(item, "sessionId")),
                       sql_text(item_text(item, "subagentId")), sql_text(item_text(item, "cwd")),
                       sql_integer(item_time(item, "createdAt")),
                       sql_integer((int64_t)content.length), sql_text(item_encoded(item)),
                       sql_string(kind_name(item_kind(item))), sql_text(item_text(item, "repo")),
                       sql_text(item_text(item, "branch")), sql_checksum(item_encoded(item))),
            error))
        return false;
    item->seq = sqlite3_last_insert_rowid(database->handle);
    return database_run(database,
                        "INSERT INTO item_texts (seq, summary, content) VALUES (?1, '', ?2)",
                        SQL_VALUES(sql_integer(item->seq), sql_text(content)), error);
}

bool items_add(struct database *database, struct item *item, struct planlatch_text content,
               struct item *replaced, struct planlatch_error *error) {
    bool ok = database_begin(database, error);
    if (ok && replaced)
        ok = update_record(database, replaced, error);
    return database_end(database, ok && insert(database, item, content, error), error);
}
