#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/view/terminal/output.h"
#include "clients/view/terminal/table.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

static void print_table(const json_t *sessions) {
    static const char *const headings[] = {"STATE", "FOR",  "PROJECT",     "BRANCH",
                                           "AGENT", "HOST", "LAST MESSAGE"};
    if (!json_array_size(sessions)) {
        fputs("No agent session is running. 'planlatch setup' connects your agents.\n", stderr);
        return;
    }
    AUTO_TABLE struct table table = {0};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_heading(&table, headings[i]);
    size_t i;
    const json_t *session;
    json_array_foreach (sessions, i, session) {
        table_add(&table, word_session_tone(session),
                  alloc_format("%s", word_session_state(session)));
        table_add(&table, TONE_FAINT, word_age(record_created_at(session), planlatch_time_now()));
        table_add(&table, TONE_ACCENT, word_project(session));
        table_add(&table, TONE_PLAIN, word_or_dash(fields_peek(session, "branch")));
        table_add(&table, TONE_PLAIN, word_or_dash(fields_peek(session, "agent")));
        table_add(&table, TONE_FAINT, word_or_dash(fields_peek(session, "host")));
        table_add(&table, TONE_PLAIN, word_or_dash(word_title(session)));
    }
    output_start(true);
    table_print(&table);
    output_finish();
}

static bool mark_seen(struct planlatch_client *client, const json_t *sessions,
                      struct planlatch_error *error) {
    size_t i;
    const json_t *session;
    json_array_foreach (sessions, i, session) {
        if (!record_is_unseen(session))
            continue;
        json_auto_t *result =
            query_call_new(client, "session.markSeen", record_seen_mark(session), error);
        if (!result)
            return false;
    }
    return true;
}

int command_sessions(const struct invocation *invocation) {
    struct planlatch_error error;
    AUTO_CLIENT struct planlatch_client *client =
        planlatch_client_connect(invocation->socket, &error);
    json_auto_t *sessions = client ? query_sessions(client, &error) : NULL;
    if (!sessions)
        return complain_of(&error);
    if (invocation_option(invocation, "json"))
        print_json(sessions);
    else
        print_table(sessions);
    if (invocation_option(invocation, "seen") && !mark_seen(client, sessions, &error))
        return complain_of(&error);
    return EXIT_SUCCESS;
}
