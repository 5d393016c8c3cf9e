#include "deletion.h"

#include "database.h"
#include "proto/support/deadline.h"

#define BATCH_MS 50
#define PROMPTS_PER_BATCH 1000

static bool delete_rows(struct store *store, int64_t seq, struct planlatch_error *error) {
    static const char *const statements[] = {
        ("INSERT INTO plan_search (plan_search, rowid, summary, content) "
         "SELECT 'delete', seq, summary, content FROM plan_texts "
         "WHERE seq = ?1 AND seq <= (SELECT indexed_through FROM search_progress)"),
        "DELETE FROM plan_texts WHERE seq = ?1",
        "DELETE FROM drafts WHERE seq = ?1",
        "DELETE FROM plans WHERE seq = ?1",
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        if (!database_run(store, statements[i], SQL_VALUES(sql_integer(seq)), error))
            return false;
    return true;
}

static bool note_deletion(struct store *store, struct planlatch_error *error) {
    store->index_backlog++;
    /* SQLite hands out the highest seq again once it is free, and that plan needs indexing. */
    return database_run(store,
                        "UPDATE search_progress SET wipe = ?1, indexed_through = "
                        "min(indexed_through, (SELECT coalesce(max(seq), 0) FROM plans))",
                        SQL_VALUES(sql_integer(WIPE_NEEDED)), error);
}

bool store_delete_plan(struct store *store, int64_t seq, struct planlatch_error *error) {
    bool ok = database_begin(store, error) && delete_rows(store, seq, error) &&
              note_deletion(store, error);
    return database_end(store, ok, error);
}

static bool delete_old_plans(struct store *store, int64_t time, struct deletion *deletion,
                             struct planlatch_error *error) {
    int64_t deadline = deadline_in(BATCH_MS);
    for (int64_t seq = 0; !deletion->more; deletion->plans++) {
        if (!database_integer(store,
                              "SELECT seq FROM plans WHERE seq > ?1 AND state != 'pending' AND "
                              "completed_at < ?2 AND NOT awaits_delivery ORDER BY seq LIMIT 1",
                              SQL_VALUES(sql_integer(seq), sql_integer(time)), &seq, error))
            return false;
        if (!seq)
            break;
        if (!delete_rows(store, seq, error))
            return false;
        deletion->more = deadline_left(deadline) == 0;
    }
    return true;
}

bool store_delete_before(struct store *store, int64_t time, struct deletion *deletion,
                         struct planlatch_error *error) {
    *deletion = (struct deletion){0};
    bool ok = database_begin(store, error) && delete_old_plans(store, time, deletion, error) &&
              database_run(store,
                           "DELETE FROM prompts WHERE id IN "
                           "(SELECT id FROM prompts WHERE created_at < ?1 LIMIT ?2)",
                           SQL_VALUES(sql_integer(time), sql_integer(PROMPTS_PER_BATCH)), error);
    deletion->prompts = sqlite3_changes64(store->database);
    deletion->more |= deletion->prompts == PROMPTS_PER_BATCH;
    if (ok && (deletion->plans || deletion->prompts))
        ok = note_deletion(store, error);
    return database_end(store, ok, error);
}
