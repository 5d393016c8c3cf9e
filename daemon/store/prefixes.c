#include "prefixes.h"

#include "proto/ids.h"

/* Whether a person who types `whole`, which is one item's whole id, may well mean this other item.
 * Lists show it so, or it waits and they cut it shorter still. Letting the whole id win would let
 * an agent pick its id to catch the other's approval. */
static bool is_rival(struct planlatch_text whole, struct planlatch_text other, bool is_pending) {
    if (id_is_shortened(whole) || !id_is_shortened(other))
        return false;
    return whole.length == ID_SHORT_LENGTH || (whole.length >= ID_PREFIX_MIN && is_pending);
}

/* The first id that fits, and one more that makes it ambiguous. */
static json_t *find_candidates(struct database *database, struct planlatch_text prefix,
                               enum kind among, struct planlatch_error *error) {
    /* Ids are printable ASCII, so all that start with the prefix sort before prefix + DEL. */
    AUTO_QUERY struct query query =
        query_start(database,
                    "SELECT request_id, state = 'pending' FROM items WHERE request_id >= ?1 AND "
                    "request_id < ?1 || char(127) AND (?2 IS NULL OR kind = ?2) "
                    "ORDER BY request_id",
                    SQL_VALUES(sql_text(prefix), sql_string(kind_name(among))), error);
    json_auto_t *ids = json_array();
    bool is_whole = false;
    while (json_array_size(ids) < 2 && query_next(&query)) {
        struct planlatch_text id = query_text(&query, 0);
        if (!is_whole || is_rival(prefix, id, query_integer(&query, 1)))
            json_array_append_new(ids, planlatch_text_encode(id));
        is_whole |= planlatch_text_equal(id, prefix);
    }
    return query.ok ? TAKE(ids) : NULL;
}

json_t *prefix_resolve(struct database *database, struct planlatch_text prefix, enum kind among,
                       struct planlatch_error *error) {
    json_auto_t *ids = find_candidates(database, prefix, among, error);
    if (!ids)
        return NULL;
    json_t *first = json_array_get(ids, 0), *second = json_array_get(ids, 1);
    bool is_whole = planlatch_text_equal(planlatch_text_of_json(first), prefix);
    if (!first)
        planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "no %s's id starts with \"%.128s\"",
                       kind_noun(among), prefix.data);
    else if (!is_whole && prefix.length < ID_PREFIX_MIN)
        planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND,
                       "\"%s\" is not a whole id, and a prefix needs at least %d characters",
                       prefix.data, ID_PREFIX_MIN);
    else if (second)
        planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                       "\"%.128s\" fits more than one %s, such as %s and %s", prefix.data,
                       kind_noun(among), json_string_value(first), json_string_value(second));
    else
        return json_incref(first);
    return NULL;
}
