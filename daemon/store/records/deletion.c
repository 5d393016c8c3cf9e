#include "deletion.h"

#include "blocked_prompts.h"
#include "ids.h"
#include "items.h"

/* A step looks at one row, whether or not it goes: a search for the next one to go has no bound.
 * It needs no record, so a damaged one can be deleted too. */
struct row {
    int64_t position; /* 0 when there is none */
    bool may_go;
    json_t *id; /* these two are of an item */
    bool is_plan;
};

static const char *query_of(const struct deletion *deletion) {
    if (deletion->id.data)
        return "SELECT seq, state != 'pending', request_id, kind = 'plan' FROM items WHERE "
               "request_id = ?3";
    if (deletion->prompt_id)
        return "SELECT id, 1, NULL, 0 FROM prompts WHERE id = ?4";
    if (deletion->is_past_items)
        return "SELECT id, created_at < ?2, NULL, 0 FROM prompts WHERE id > ?1 ORDER BY id LIMIT 1";
    return "SELECT seq, state != 'pending' AND completed_at < ?2 AND NOT awaits_delivery, "
           "request_id, kind = 'plan' FROM items WHERE seq > ?1 ORDER BY seq LIMIT 1";
}

static bool find_row(struct database *database, const struct deletion *deletion, struct row *row) {
    AUTO_QUERY struct query query =
        query_start(database, query_of(deletion),
                    SQL_VALUES(sql_integer(deletion->cursor), sql_integer(deletion->before),
                               sql_text(deletion->id), sql_integer(deletion->prompt_id)));
    if (query_next(&query))
        *row = (struct row){query_integer(&query, 0), query_integer(&query, 1),
                            planlatch_text_encode(query_text(&query, 2)), query_integer(&query, 3)};
    else if (query.ok && deletion->id.data)
        return items_fail_missing(database, deletion->id, KIND_ANY);
    else if (query.ok && deletion->prompt_id)
        return blocked_prompts_fail_missing(database, deletion->prompt_id);
    if (query.ok && deletion->id.data && !row->may_go)
        return planlatch_fail(database->error, PLANLATCH_ERROR_CONFLICT,
                              "%s is pending; answer or dismiss it before you delete it",
                              deletion->id.data);
    return query.ok;
}

static bool delete_row(struct database *database, struct deletion *deletion,
                       const struct row *row) {
    if (deletion->prompt_id || deletion->is_past_items) {
        if (!database_run(database, "DELETE FROM prompts WHERE id = ?1",
                          SQL_VALUES(sql_integer(row->position))))
            return false;
        json_array_append_new(deletion->prompt_ids, json_integer(row->position));
        deletion->prompts++;
        return true;
    }
    bool ok = database_begin(database) && items_delete(database, row->position) &&
              ids_note_deleted(database, planlatch_text_of_json(row->id));
    if (!database_end(database, ok))
        return false;
    json_array_append(deletion->ids, row->id);
    deletion->items++;
    deletion->plans += row->is_plan;
    return true;
}

enum step deletion_step(struct database *database, struct deletion *deletion) {
    struct row row = {0};
    bool ok =
        find_row(database, deletion, &row) && (!row.may_go || delete_row(database, deletion, &row));
    json_decref(row.id);
    if (!ok)
        return STEP_FAILED;
    if (deletion->id.data || deletion->prompt_id || (deletion->is_past_items && !row.position))
        return STEP_DONE;
    deletion->is_past_items |= !row.position;
    deletion->cursor = row.position;
    return STEP_MORE;
}

enum step deletion_shrink_step(struct database *database) {
    int64_t free_pages = database_count(
        database,
        "SELECT freelist_count FROM pragma_freelist_count, pragma_auto_vacuum WHERE auto_vacuum",
        NULL);
    if (free_pages <= 0)
        return free_pages ? STEP_FAILED : STEP_DONE;
    return database_run(database, "PRAGMA incremental_vacuum(16)", NULL) ? STEP_MORE : STEP_FAILED;
}
