#include "plans.h"

#include "brief.h"
#include "database.h"
#include "proto/support/alloc.h"

#define SELECT_PLAN "SELECT seq, content_length, record FROM plans "

void stored_plan_deinit(struct stored_plan *stored) {
    json_decref(stored->record);
    free(stored->strings);
    free(stored->content);
    free(stored->edited);
    *stored = (struct stored_plan){0};
}

struct stored_plan stored_plan_copy(const struct stored_plan *pending) {
    struct stored_plan copy = {.found = true,
                               .seq = pending->seq,
                               .content_length = pending->content_length,
                               .plan = pending->plan};
    copy.strings = brief_detach(&copy.plan);
    return copy;
}

static bool load(struct store *store, const char *sql, const struct sql_value *values,
                 struct stored_plan *stored, struct planlatch_error *error) {
    stored_plan_deinit(stored);
    AUTO_QUERY struct query query = query_start(store, sql, values, error);
    if (!query_next(&query))
        return query.ok;
    stored->seq = query_integer(&query, 0);
    stored->content_length = (size_t)query_integer(&query, 1);
    stored->record = query_json(&query, 2);
    if (!stored->record)
        return false;
    stored->found = planlatch_plan_decode(&stored->plan, stored->record, error);
    return stored->found ||
           planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED,
                          "the store failed: a record is corrupt: %s", error->message);
}

bool store_load(struct store *store, struct planlatch_text request_id, struct stored_plan *stored,
                struct planlatch_error *error) {
    return load(store, SELECT_PLAN "WHERE request_id = ?1", SQL_VALUES(sql_text(request_id)),
                stored, error);
}

bool store_load_latest(struct store *store, enum planlatch_via via, struct planlatch_text agent,
                       struct planlatch_text session_id, struct stored_plan *stored,
                       struct planlatch_error *error) {
    return load(
        store,
        SELECT_PLAN "WHERE session_id = ?1 AND agent IS ?2 AND via = ?3 ORDER BY seq DESC LIMIT 1",
        SQL_VALUES(sql_text(session_id), sql_text(agent), sql_string(planlatch_via_name(via))),
        stored, error);
}

bool store_load_next_pending(struct store *store, int64_t seq, struct stored_plan *stored,
                             struct planlatch_error *error) {
    return load(store, SELECT_PLAN "WHERE state = 'pending' AND seq > ?1 ORDER BY seq LIMIT 1",
                SQL_VALUES(sql_integer(seq)), stored, error);
}

static struct planlatch_text keep(struct planlatch_text text, char **copy) {
    free(*copy);
    *copy = text.data ? alloc_string(text) : NULL;
    return (struct planlatch_text){*copy, text.length};
}

bool store_load_texts(struct store *store, struct stored_plan *stored,
                      struct planlatch_error *error) {
    AUTO_QUERY struct query query =
        query_start(store, "SELECT content, edited FROM plan_texts WHERE seq = ?1",
                    SQL_VALUES(sql_integer(stored->seq)), error);
    bool found = query_next(&query);
    if (found) {
        stored->plan.request.plan_content = keep(query_text(&query, 0), &stored->content);
        stored->plan.edited_plan = keep(query_text(&query, 1), &stored->edited);
    }
    if (found && stored->plan.request.plan_content.length == stored->content_length)
        return true;
    return query.ok && planlatch_fail(error, PLANLATCH_ERROR_NOT_STORED,
                                      "the store failed: a plan's text is corrupt");
}

static char *dump_record(const struct planlatch_plan *plan) {
    json_auto_t *record = planlatch_plan_encode_brief(plan);
    return alloc_check(json_dumps(record, JSON_COMPACT));
}

static bool update(struct store *store, const struct stored_plan *stored,
                   struct planlatch_error *error) {
    const struct planlatch_plan *plan = &stored->plan;
    AUTO_FREE char *record = dump_record(plan);
    bool awaits_delivery = plan->state == PLANLATCH_STATE_ANSWERED && !plan->delivered;
    if (!database_run(store,
                      "UPDATE plans SET state = ?2, completed_at = ?3, awaits_delivery = ?4, "
                      "record = ?5 WHERE seq = ?1",
                      SQL_VALUES(sql_integer(stored->seq),
                                 sql_string(planlatch_state_name(plan->state)),
                                 sql_integer(plan->completed_at), sql_integer(awaits_delivery),
                                 sql_string(record)),
                      error))
        return false;
    return !plan->edited_plan.data ||
           database_run(store,
                        "UPDATE plan_texts SET edited = ?2 WHERE seq = ?1 AND edited IS NULL",
                        SQL_VALUES(sql_integer(stored->seq), sql_text(plan->edited_plan)), error);
}

static bool insert(struct store *store, const struct planlatch_plan *plan,
                   struct planlatch_error *error) {
    const struct planlatch_request *request = &plan->request;
    AUTO_FREE char *record = dump_record(plan);
    return database_run(
               store,
               "INSERT INTO plans (request_id, via, agent, session_id, cwd, created_at, "
               "content_length, record, state, completed_at, awaits_delivery) "
               "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 'pending', 0, 0)",
               SQL_VALUES(sql_text(request->request_id), sql_string(planlatch_via_name(plan->via)),
                          sql_text(request->agent), sql_text(request->session_id),
                          sql_text(request->cwd), sql_integer(plan->created_at),
                          sql_integer((int64_t)request->plan_content.length), sql_string(record)),
               error) &&
           database_run(store,
                        "INSERT INTO plan_texts (seq, summary, content) "
                        "VALUES (last_insert_rowid(), ?1, ?2)",
                        SQL_VALUES(sql_text(request->summary), sql_text(request->plan_content)),
                        error);
}

bool store_write(struct store *store, const struct stored_plan *changed,
                 const struct planlatch_plan *added, struct planlatch_error *error) {
    /* An answer is one statement, and so a transaction already. */
    if (changed && !added && !changed->plan.edited_plan.data)
        return update(store, changed, error);
    bool ok = database_begin(store, error) && (!changed || update(store, changed, error)) &&
              (!added || insert(store, added, error));
    store->index_backlog += added != NULL;
    return database_end(store, ok, error);
}

int64_t store_added_seq(struct store *store) {
    return sqlite3_last_insert_rowid(store->database);
}
