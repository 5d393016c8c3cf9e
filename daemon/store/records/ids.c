#include "ids.h"

#include "proto/items/ids.h"
#include "proto/text.h"

/* Whether a person may have typed `whole`, which is one item's whole id, as short for another's. */
static bool is_short_for(struct planlatch_text whole, struct planlatch_text other) {
    return whole.length >= ID_PREFIX_MIN && !id_is_shortened(whole) && id_is_shortened(other);
}

/* Whether that is likely: lists show it so, or it waits and they cut it shorter still. Letting the
 * whole id win would let an agent pick its id to catch the other's approval. */
static bool is_rival(struct planlatch_text whole, struct planlatch_text other, bool is_pending) {
    return is_short_for(whole, other) && (whole.length == ID_SHORT_LENGTH || is_pending);
}

/* The first id that fits, and one more that makes it ambiguous. */
static json_t *find_candidates(struct database *database, struct planlatch_text prefix,
                               enum kind among, bool *is_reused) {
    /* Ids are printable ASCII, so all that start with the prefix sort before prefix + DEL. */
    AUTO_QUERY struct query query =
        query_start(database,
                    "SELECT request_id, state = 'pending' FROM items WHERE request_id >= ?1 AND "
                    "request_id < ?1 || char(127) AND (?2 IS NULL OR kind = ?2) "
                    "ORDER BY request_id",
                    SQL_VALUES(sql_text(prefix), sql_string(kind_name(among))));
    json_auto_t *ids = json_array();
    bool is_whole = false;
    while (json_array_size(ids) < 2 && query_next(&query)) {
        struct planlatch_text id = query_text(&query, 0);
        if (!is_whole || is_rival(prefix, id, query_integer(&query, 1)))
            json_array_append_new(ids, planlatch_text_encode(id));
        *is_reused |= is_whole && is_short_for(prefix, id);
        is_whole |= planlatch_text_equal(id, prefix);
    }
    return query.ok ? TAKE(ids) : NULL;
}

json_t *ids_resolve(struct database *database, struct planlatch_text prefix, enum kind among,
                    bool to_answer) {
    bool is_reused = false;
    json_auto_t *ids = find_candidates(database, prefix, among, &is_reused);
    if (!ids)
        return NULL;
    json_t *first = json_array_get(ids, 0), *second = json_array_get(ids, 1);
    bool is_whole = planlatch_text_equal(planlatch_text_of_json(first), prefix);
    struct planlatch_text name = is_whole ? prefix : text_cut(prefix, ID_SHORT_LENGTH);
    int64_t was_deleted =
        database_count(database, "SELECT count(*) FROM deleted_ids WHERE hash = ?1",
                       SQL_VALUES(sql_checksum(name)));
    if (was_deleted < 0)
        return NULL;
    if (!first)
        planlatch_fail(database->error, PLANLATCH_ERROR_NOT_FOUND,
                       "no %s's id starts with \"%.128s\"", kind_noun(among), prefix.data);
    else if (!is_whole && prefix.length < ID_PREFIX_MIN)
        planlatch_fail(database->error, PLANLATCH_ERROR_NOT_FOUND,
                       "\"%s\" is not a whole id, and a prefix needs at least %d characters",
                       prefix.data, ID_PREFIX_MIN);
    else if (second)
        planlatch_fail(database->error, PLANLATCH_ERROR_CONFLICT,
                       "\"%.128s\" fits more than one %s, such as %s and %s", prefix.data,
                       kind_noun(among), json_string_value(first), json_string_value(second));
    else if (was_deleted && !is_whole)
        planlatch_fail(
            database->error, PLANLATCH_ERROR_CONFLICT,
            "\"%.128s\" may mean an item that has been deleted. If you mean %s, give that whole id",
            prefix.data, json_string_value(first));
    else if (to_answer && (was_deleted || is_reused))
        planlatch_fail(
            database->error, PLANLATCH_ERROR_CONFLICT,
            "\"%s\" has also named another item, so this needs --digest. 'planlatch show' "
            "prints the item, and commands that answer it",
            prefix.data);
    else
        return json_incref(first);
    return NULL;
}

/* The whole id, and each start of it up to the length that lists show. */
bool ids_note_deleted(struct database *database, struct planlatch_text id) {
    bool ok = true;
    for (size_t length = ID_PREFIX_MIN; ok && length <= ID_SHORT_LENGTH + 1; length++) {
        struct planlatch_text name = length > ID_SHORT_LENGTH ? id : text_cut(id, length);
        ok = database_run(database, "INSERT OR IGNORE INTO deleted_ids VALUES (?1)",
                          SQL_VALUES(sql_checksum(name)));
    }
    return ok;
}
