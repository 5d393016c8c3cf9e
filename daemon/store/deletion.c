#include "deletion.h"

#include "deleted_ids.h"
#include "items.h"
#include "prompts.h"

/* What a look at the next row found. It needs no record, so a damaged one can be deleted too. */
struct row {
    int64_t position; /* 0 when there is none */
    bool may_go;
    json_t *id;
    bool is_plan;
};

static void row_deinit(struct row *row) {
    json_decref(row->id);
}

static bool find_row(struct database *database, const char *sql, const struct sql_value *values,
                     struct row *row, struct planlatch_error *error) {
    AUTO_QUERY struct query query = query_start(database, sql, values, error);
    if (query_next(&query))
        *row = (struct row){query_integer(&query, 0), query_integer(&query, 1),
                            planlatch_text_encode(query_text(&query, 2)), query_integer(&query, 3)};
    return query.ok;
}

static bool delete_item(struct database *database, struct deletion *deletion, const struct row *row,
                        struct planlatch_error *error) {
    bool ok = database_begin(database, error) && items_delete(database, row->position, error) &&
              deleted_ids_add(database, planlatch_text_of_json(row->id), error);
    if (!database_end(database, ok, error))
        return false;
    json_array_append(deletion->ids, row->id);
    deletion->plans += row->is_plan;
    return true;
}

static bool delete_by_id(struct database *database, struct deletion *deletion,
                         struct planlatch_error *error) {
    CLEANUP(row_deinit) struct row row = {0};
    if (!find_row(database,
                  "SELECT seq, state != 'pending', request_id, kind = 'plan' FROM items "
                  "WHERE request_id = ?1",
                  SQL_VALUES(sql_text(deletion->target.id)), &row, error))
        return false;
    if (!row.position)
        return items_fail_missing(deletion->target.id, KIND_ANY, error);
    if (!row.may_go)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "%s is pending; reject it before you delete it",
                              deletion->target.id.data);
    return delete_item(database, deletion, &row, error);
}

static bool delete_prompt(struct database *database, struct deletion *deletion, int64_t id,
                          struct planlatch_error *error) {
    if (!database_run(database, "DELETE FROM prompts WHERE id = ?1", SQL_VALUES(sql_integer(id)),
                      error))
        return false;
    if (!sqlite3_changes(database->handle))
        return prompts_fail_missing(id, error);
    json_array_append_new(deletion->prompt_ids, json_integer(id));
    return true;
}

/* These look at one row, whether or not it goes: a search for the next one to go has no bound. */
static enum step step_through_items(struct database *database, struct deletion *deletion,
                                    struct planlatch_error *error) {
    CLEANUP(row_deinit) struct row row = {0};
    if (!find_row(
            database,
            "SELECT seq, state != 'pending' AND completed_at < ?2 AND NOT awaits_delivery, "
            "request_id, kind = 'plan' FROM items WHERE seq > ?1 ORDER BY seq LIMIT 1",
            SQL_VALUES(sql_integer(deletion->item_cursor), sql_integer(deletion->target.before)),
            &row, error))
        return STEP_FAILED;
    if (!row.position)
        return STEP_DONE;
    if (row.may_go && !delete_item(database, deletion, &row, error))
        return STEP_FAILED;
    deletion->item_cursor = row.position;
    return STEP_MORE;
}

static enum step step_through_prompts(struct database *database, struct deletion *deletion,
                                      struct planlatch_error *error) {
    CLEANUP(row_deinit) struct row row = {0};
    if (!find_row(
            database,
            "SELECT id, created_at < ?2, NULL, 0 FROM prompts WHERE id > ?1 "
            "ORDER BY id LIMIT 1",
            SQL_VALUES(sql_integer(deletion->prompt_cursor), sql_integer(deletion->target.before)),
            &row, error))
        return STEP_FAILED;
    if (!row.position)
        return STEP_DONE;
    if (row.may_go && !delete_prompt(database, deletion, row.position, error))
        return STEP_FAILED;
    deletion->prompt_cursor = row.position;
    return STEP_MORE;
}

enum step deletion_step(struct database *database, struct deletion *deletion,
                        struct planlatch_error *error) {
    if (deletion->target.id.data)
        return delete_by_id(database, deletion, error) ? STEP_DONE : STEP_FAILED;
    if (deletion->target.prompt_id)
        return delete_prompt(database, deletion, deletion->target.prompt_id, error) ? STEP_DONE
                                                                                    : STEP_FAILED;
    enum step step = step_through_items(database, deletion, error);
    return step == STEP_DONE ? step_through_prompts(database, deletion, error) : step;
}

enum step deletion_shrink_step(struct database *database, struct planlatch_error *error) {
    int64_t free_pages;
    if (!database_integer(database,
                          "SELECT freelist_count FROM pragma_freelist_count, pragma_auto_vacuum "
                          "WHERE auto_vacuum",
                          NULL, &free_pages, error))
        return STEP_FAILED;
    if (!free_pages)
        return STEP_DONE;
    return database_run(database, "PRAGMA incremental_vacuum(16)", NULL, error) ? STEP_MORE
                                                                                : STEP_FAILED;
}
