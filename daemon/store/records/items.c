#include "items.h"

#include "daemon/log.h"
#include "daemon/store/reserve.h"
#include "proto/support/alloc.h"

#include <inttypes.h>
#include <planlatch/framing.h>
#include <string.h>

#define ITEM_COLUMNS "seq, content_length, record, checksum, request_id, via"
#define SELECT_ITEM "SELECT " ITEM_COLUMNS " FROM items "

/* More than the sessions that one socket can have, so that each finds how its last turn ended. */
#define DROPPED_ITEMS_MAX 4096

#define OF_SESSION "session_id = ?1 AND agent IS ?2 AND kind = ?6 AND subagent_id IS ?3"
#define SESSION_VALUES(origin, via, kind)                                                          \
    SQL_VALUES(sql_member(origin, "sessionId"), sql_member(origin, "agent"),                       \
               sql_member(origin, "subagentId"), sql_string(planlatch_via_name(via)),              \
               sql_member(origin, "host"), sql_string(kind_name(kind)))

static bool load(struct database *database, const char *sql, const struct sql_value *values,
                 struct item *item) {
    item_deinit(item);
    AUTO_QUERY struct query query = query_start(database, sql, values);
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
    if (planlatch_text_is(item->record ? item_text(item, "via") : query_text(&query, 5), "agent"))
        item->via = PLANLATCH_VIA_AGENT;
    return true;
}

bool items_load(struct database *database, struct planlatch_text id, struct item *item) {
    return load(database, SELECT_ITEM "WHERE request_id = ?1", SQL_VALUES(sql_text(id)), item);
}

bool items_load_next_pending(struct database *database, int64_t seq, struct item *item) {
    return load(database, SELECT_ITEM "WHERE state = 'pending' AND seq > ?1 ORDER BY seq LIMIT 1",
                SQL_VALUES(sql_integer(seq)), item);
}

bool items_load_next_undelivered_turn(struct database *database, int64_t seq, struct item *item) {
    return load(database,
                SELECT_ITEM "WHERE kind = 'turn' AND awaits_delivery AND seq > ?1 ORDER BY seq "
                            "LIMIT 1",
                SQL_VALUES(sql_integer(seq)), item);
}

bool items_load_dropped_state(struct database *database, struct planlatch_text id,
                              enum planlatch_state *state) {
    AUTO_QUERY struct query query = query_start(
        database, "SELECT state FROM dropped_items WHERE hash = ?1", SQL_VALUES(sql_checksum(id)));
    *state = query_next(&query) ? planlatch_state_named(query_text(&query, 0)) : 0;
    return query.ok;
}

bool items_load_latest(struct database *database, const struct item *like, struct item *item) {
    return load(database,
                SELECT_ITEM "WHERE " OF_SESSION
                            " AND via = ?4 AND host IS ?5 ORDER BY seq DESC LIMIT 1",
                SESSION_VALUES(like->record, like->via, item_kind(like)), item);
}

bool items_load_open_plan(struct database *database, const json_t *origin, enum planlatch_via via,
                          struct item *item) {
    static const char sql[] =
        "WITH open AS (SELECT * FROM items WHERE state IN ('pending', 'abandoned') AND seq IN ("
        "  SELECT max(seq) FROM items WHERE " OF_SESSION
        "  AND via IN (?4, 'agent') AND (?5 IS NULL OR host = ?5) GROUP BY via, host)) "
        "SELECT " ITEM_COLUMNS " FROM open "
        "WHERE (SELECT count(*) FROM (SELECT DISTINCT host FROM open)) = 1 "
        "ORDER BY via = ?4 DESC LIMIT 1";
    return load(database, sql, SESSION_VALUES(origin, via, KIND_PLAN), item);
}

bool items_fail_missing(struct database *database, struct planlatch_text id, enum kind among) {
    return planlatch_fail(database->error, PLANLATCH_ERROR_NOT_FOUND, "no %s has the id \"%.128s\"",
                          kind_noun(among), id.data);
}

static bool fail_damaged(struct database *database, struct planlatch_text id) {
    return planlatch_fail(database->error, PLANLATCH_ERROR_NOT_FOUND,
                          "\"%.128s\" was damaged in the store, so it cannot be shown", id.data);
}

bool items_require(struct database *database, struct planlatch_text id, enum kind among,
                   struct item *item) {
    if (!items_load(database, id, item))
        return false;
    if (item->seq && !item->record)
        return fail_damaged(database, id);
    if (!item->record || !kind_is_among(item_kind(item), among))
        return items_fail_missing(database, id, among);
    return true;
}

json_t *items_load_text(struct database *database, const struct item *item, enum long_text which) {
    AUTO_QUERY struct query query = query_start(
        database,
        which == LONG_TEXT_EDIT ? "SELECT edited, edited_checksum FROM item_texts WHERE seq = ?1"
                                : "SELECT content FROM item_texts WHERE seq = ?1",
        SQL_VALUES(sql_integer(item->seq)));
    if (query_next(&query)) {
        struct planlatch_text text = query_text(&query, 0);
        json_auto_t *json = text.data ? planlatch_text_encode(text) : json_null();
        if (json && (which == LONG_TEXT_EDIT ? query_is_intact(&query, 0)
                                             : item_matches_digest(item, text)))
            return TAKE(json);
    }
    if (query.ok) {
        log_line(LOG_ERR, "a text in row %" PRId64 " of item_texts is damaged, and is left out",
                 item->seq);
        fail_damaged(database, item_id(item));
    }
    return NULL;
}

static bool attach_text(struct database *database, struct item *item, enum long_text which) {
    json_t *text = items_load_text(database, item, which);
    if (json_is_string(text))
        item_set_new(item, which == LONG_TEXT_EDIT ? "editedPlan" : "planContent", text);
    return text != NULL;
}

/* Between two reads, the item could be deleted and its seq given to another text. */
json_t *items_load_whole(struct database *database, struct planlatch_text id, enum kind among) {
    AUTO_ITEM struct item item = {0};
    bool ok = database_begin_reading(database) && items_require(database, id, among, &item) &&
              attach_text(database, &item, LONG_TEXT_CONTENT) &&
              attach_text(database, &item, LONG_TEXT_EDIT);
    database_end(database, false);
    return ok ? TAKE(item.record) : NULL;
}

/* The record as text, without its `preview`: that may hold a secret that the agent never sent. It
 * lasts until the item changes, or *copy is freed. */
static struct planlatch_text text_to_store(struct item *item, char **copy) {
    if (!json_object_get(item->record, "preview"))
        return planlatch_text_of(item_encoded(item));
    json_auto_t *record = json_copy(item->record);
    json_object_del(record, "preview");
    *copy = alloc_json(record);
    return planlatch_text_of(*copy);
}

/* An asker that missed the ending sends its item again, and must not bring it back. One that has
 * withdrawn or left it has missed nothing. */
static bool drop(struct database *database, const struct item *item) {
    enum planlatch_state state = item_state(item);
    if (!items_delete(database, item->seq))
        return false;
    if (state == PLANLATCH_STATE_CANCELLED || state == PLANLATCH_STATE_ABANDONED)
        return true;
    return database_run(
               database, "REPLACE INTO dropped_items (hash, state) VALUES (?1, ?2)",
               SQL_VALUES(sql_checksum(item_id(item)), sql_member(item->record, "state"))) &&
           database_run(database,
                        "DELETE FROM dropped_items WHERE position <= last_insert_rowid() - ?1",
                        SQL_VALUES(sql_integer(DROPPED_ITEMS_MAX)));
}

static bool update_record(struct database *database, struct item *item) {
    if (item->is_dropped)
        return drop(database, item);
    AUTO_FREE char *copy = NULL;
    struct planlatch_text text = text_to_store(item, &copy);
    return database_run(database,
                        "UPDATE items SET state = ?2, completed_at = ?3, awaits_delivery = ?4, "
                        "record = ?5, checksum = ?6 WHERE seq = ?1",
                        SQL_VALUES(sql_integer(item->seq), sql_member(item->record, "state"),
                                   sql_integer(fields_peek_time(item->record, "completedAt")),
                                   sql_integer(item_awaits_delivery(item)), sql_text(text),
                                   sql_checksum(text)));
}

static bool update(struct database *database, struct item *item, struct planlatch_text edit) {
    if (!edit.data && !item->is_dropped) /* one statement is a transaction already */
        return update_record(database, item);
    bool ok = database_begin(database) && update_record(database, item);
    if (ok && edit.data)
        ok = database_run(database,
                          "UPDATE item_texts SET edited = ?2, edited_checksum = ?3 WHERE seq = ?1",
                          SQL_VALUES(sql_integer(item->seq), sql_text(edit), sql_checksum(edit)));
    return database_end(database, ok);
}

bool items_update(struct database *database, struct item *item, const json_t *edit) {
    bool ok = update(database, item, planlatch_text_of_json(edit));
    /* An agent may be held until this is stored. New items must not get the rest of the room. */
    if (!ok && database_make_room(database)) {
        ok = update(database, item, planlatch_text_of_json(edit));
        reserve_fill(database->reserve);
    }
    return ok;
}

static bool insert(struct database *database, struct item *item, struct planlatch_text content) {
    const json_t *record = item->record;
    AUTO_FREE char *copy = NULL;
    struct planlatch_text text = text_to_store(item, &copy);
    if (!database_run(
            database,
            "INSERT INTO items (request_id, via, agent, host, session_id, subagent_id, cwd, repo, "
            "branch, kind, created_at, content_length, record, checksum, state, completed_at, "
            "awaits_delivery, seq) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending', 0, "
            "0, max(?, (SELECT coalesce(max(seq), 0) + 1 FROM items)))",
            SQL_VALUES(sql_text(item_id(item)), sql_member(record, "via"),
                       sql_member(record, "agent"), sql_member(record, "host"),
                       sql_member(record, "sessionId"), sql_member(record, "subagentId"),
                       sql_member(record, "cwd"), sql_member(record, "repo"),
                       sql_member(record, "branch"), sql_string(kind_name(item_kind(item))),
                       sql_integer(fields_peek_time(record, "createdAt")),
                       sql_integer((int64_t)content.length), sql_text(text), sql_checksum(text),
                       sql_integer(item->seq))))
        return false;
    item->seq = sqlite3_last_insert_rowid(database->handle);
    return database_run(database,
                        "INSERT INTO item_texts (seq, summary, content) VALUES (?1, '', ?2)",
                        SQL_VALUES(sql_integer(item->seq), sql_text(content)));
}

bool items_add(struct database *database, struct item *item, struct planlatch_text content,
               struct item *replaced, json_t *draft) {
    json_auto_t *saved =
        draft ? json_pack("{sO si sO}", "requestId", json_object_get(item->record, "requestId"),
                          "version", 1, "draft", draft)
              : NULL;
    bool ok = database_begin(database) && (!replaced || update_record(database, replaced)) &&
              insert(database, item, content) &&
              (!saved || items_save_draft(database, item->seq, saved));
    return database_end(database, ok);
}

void items_repair_content(struct database *database, int64_t seq, struct planlatch_text content) {
    database_run(database,
                 "INSERT INTO item_texts (seq, summary, content) VALUES (?1, '', ?2) "
                 "ON CONFLICT DO UPDATE SET content = ?2 WHERE content IS NOT ?2",
                 SQL_VALUES(sql_integer(seq), sql_text(content)));
}

void items_abandon_damaged(struct database *database, int64_t seq, int64_t time) {
    database_run(database, "UPDATE items SET state = 'abandoned', completed_at = ?2 WHERE seq = ?1",
                 SQL_VALUES(sql_integer(seq), sql_integer(time)));
}

bool items_delete(struct database *database, int64_t seq) {
    return database_run(database, "DELETE FROM items WHERE seq = ?1", SQL_VALUES(sql_integer(seq)));
}

json_t *items_load_draft(struct database *database, struct planlatch_text id) {
    AUTO_QUERY struct query query = query_start(database,
                                                "SELECT body, drafts.checksum FROM items LEFT JOIN "
                                                "drafts USING (seq) WHERE request_id = ?1",
                                                SQL_VALUES(sql_text(id)));
    if (!query_next(&query)) {
        if (query.ok)
            items_fail_missing(database, id, KIND_ANY);
        return NULL;
    }
    json_t *saved = query_json(&query, 0);
    if (saved)
        return saved;
    if (query_text(&query, 0).data)
        log_line(LOG_ERR, "a draft is damaged, and is left out");
    return json_pack("{so si s{}}", "requestId", planlatch_text_encode(id), "version", 0, "draft");
}

bool items_save_draft(struct database *database, int64_t seq, const json_t *saved) {
    AUTO_FREE char *body = alloc_json(saved);
    if (strlen(body) > PLANLATCH_LINE_MAX)
        return planlatch_fail(database->error, PLANLATCH_ERROR_LIMIT,
                              "the draft would be larger than %zu MiB", PLANLATCH_LINE_MAX >> 20);
    return database_run(
        database, "INSERT OR REPLACE INTO drafts (seq, body, checksum) VALUES (?1, ?2, ?3)",
        SQL_VALUES(sql_integer(seq), sql_string(body), sql_checksum(planlatch_text_of(body))));
}
