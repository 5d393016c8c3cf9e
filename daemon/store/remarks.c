#include "remarks.h"

#include "proto/ids.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

bool remarks_match(struct database *items, const struct shard *shard, struct planlatch_text words,
                   json_t *seqs, struct planlatch_error *error) {
    struct planlatch_text id = planlatch_text_trim(words);
    AUTO_QUERY struct query query = query_start(
        items,
        "SELECT seq, substr(request_id, 1, length(?3)) = ?3 COLLATE NOCASE AS is_named, "
        "coalesce(record ->> '$.response.feedback', record ->> '$.answer.feedback') FROM items "
        "WHERE seq BETWEEN ?1 AND ?2 AND (is_named OR instr(record, '\"feedback\"')) "
        "AND json_valid(record)",
        SQL_VALUES(sql_integer(shard->first), sql_integer(shard->last),
                   sql_text(id.length < ID_PREFIX_MIN ? (struct planlatch_text){0} : id)),
        error);
    while (query_next(&query))
        if (query_integer(&query, 1) || text_has_words(query_text(&query, 2), words))
            json_array_append_new(seqs, json_integer(query_integer(&query, 0)));
    return query.ok;
}
