#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/view/terminal/output.h"
#include "handlers.h"
#include "origin_columns.h"
#include "proto/fields.h"
#include "query.h"

static void print_table(const json_t *sessions) {
    json_auto_t *worktrees = origin_worktrees(sessions);
    AUTO_TABLE struct table table = {0};
    table_add_heading(&table, "ID");
    table_add_heading(&table, "STATE");
    table_add_heading(&table, "FOR");
    origin_add_headings(&table, worktrees);
    table_add_heading(&table, "LATEST");
    size_t row;
    const json_t *session;
    json_array_foreach (sessions, row, session) {
        table_add(&table, TONE_WARNING, word_or_dash(fields_peek(session, "id")));
        table_add_of(&table, session, COLUMN_STATE);
        table_add_of(&table, session, COLUMN_AGE);
        origin_add_cells(&table, sessions, worktrees, row);
        table_add(&table, TONE_PLAIN, word_session_line(session, planlatch_time_now()));
    }
    output_start(true);
    table_print(&table);
    output_finish();
}

static bool mark_seen(const struct invocation *invocation, const json_t *sessions,
                      struct planlatch_error *error) {
    size_t i;
    const json_t *session;
    json_array_foreach (sessions, i, session) {
        if (!record_is_unseen(session))
            continue;
        json_auto_t *result =
            query_call_new(invocation, "session.markSeen", record_seen_mark(session), error);
        if (!result)
            return false;
    }
    return true;
}

int command_sessions(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *params = json_object();
    if (!invocation_put_option(params, "search", invocation, "search", &error))
        return complain_of(&error);
    json_auto_t *sessions = query_sessions(invocation, params, &error);
    if (!sessions)
        return complain_of(&error);
    if (invocation_option(invocation, "json"))
        print_json(sessions);
    else if (json_array_size(sessions))
        print_table(sessions);
    else if (invocation_option(invocation, "search"))
        fputs("No session fits that search.\n", stderr);
    else
        fputs("No agent session is running. An agent is listed from its first prompt on.\n"
              "If one is missing after that, 'planlatch doctor' says why.\n",
              stderr);
    if (invocation_option(invocation, "seen") && !mark_seen(invocation, sessions, &error))
        return complain_of(&error);
    return EXIT_SUCCESS;
}
