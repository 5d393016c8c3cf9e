#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/view/terminal/output.h"
#include "clients/view/terminal/table.h"
#include "handlers.h"
#include "query.h"

static void print_table(const json_t *sessions) {
    static const struct {
        const char *heading;
        enum column column;
    } columns[] = {{"STATE", COLUMN_STATE},       {"FOR", COLUMN_AGE},
                   {"PROJECT", COLUMN_PROJECT},   {"BRANCH", COLUMN_BRANCH},
                   {"AGENT", COLUMN_AGENT},       {"HOST", COLUMN_HOST},
                   {"LAST MESSAGE", COLUMN_TITLE}};
    if (!json_array_size(sessions)) {
        fputs("No agent session is running. 'planlatch setup' connects your agents.\n", stderr);
        return;
    }
    AUTO_TABLE struct table table = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_heading(&table, columns[i].heading);
    for (size_t row = 0; row < json_array_size(sessions); row++)
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            table_add_of(&table, json_array_get(sessions, row), columns[i].column);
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
    json_auto_t *sessions = query_sessions(invocation, &error);
    if (!sessions)
        return complain_of(&error);
    if (invocation_option(invocation, "json"))
        print_json(sessions);
    else
        print_table(sessions);
    if (invocation_option(invocation, "seen") && !mark_seen(invocation, sessions, &error))
        return complain_of(&error);
    return EXIT_SUCCESS;
}
