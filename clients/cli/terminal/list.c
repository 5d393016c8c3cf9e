#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "clients/view/terminal/table.h"
#include "filter.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

#define HISTORY_DEFAULT 100

static char *word_agent(const json_t *record) {
    struct buffer out = {0};
    AUTO_FREE char *agent = word_or_dash(fields_peek(record, "agent"));
    buffer_add_string(&out, agent);
    if (!record_is_local(record) && fields_peek(record, "host").length) {
        buffer_add_string(&out, "@");
        safe_add_line(&out, fields_peek(record, "host"));
    }
    return buffer_take(&out);
}

static void count_short_id(json_t *uses, const json_t *record) {
    AUTO_FREE char *id = word_short_id(fields_peek(record, "requestId"));
    json_object_set_new(uses, id, json_integer(json_integer_value(json_object_get(uses, id)) + 1));
}

/* As it can be pasted into a command: whole, if its short form is another row's too. */
static char *word_id(struct planlatch_text request_id, const json_t *uses) {
    AUTO_FREE char *id = word_short_id(request_id);
    bool is_shared = json_integer_value(json_object_get(uses, id)) > 1;
    return word_for_shell(is_shared ? request_id : planlatch_text_of(id));
}

/* The columns that only some lists need. */
struct shape {
    bool has_state, has_kind;
};

static void add_headings(struct table *table, struct shape shape) {
    static const char *const rest[] = {"PROJECT", "AGENT", "REV", "AGE", "TITLE"};
    table_add_heading(table, "ID");
    if (shape.has_state)
        table_add_heading(table, "STATE");
    if (shape.has_kind)
        table_add_heading(table, "KIND");
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        table_add_heading(table, rest[i]);
}

/* For an item, or a session that waits in its own terminal. */
static void add_row(struct table *table, const json_t *record, const json_t *short_id_uses,
                    struct shape shape) {
    json_int_t revision = json_integer_value(json_object_get(record, "revision"));
    table_add(table, TONE_WARNING,
              *record_id(record) ? word_id(fields_peek(record, "requestId"), short_id_uses)
                                 : alloc_format("-"));
    if (shape.has_state)
        table_add(table, word_state_tone(record),
                  alloc_format("%s", *record_id(record) ? word_state(record)
                                                        : word_session_state(record)));
    if (shape.has_kind)
        table_add(table, TONE_PLAIN, alloc_format("%s", word_kind(record)));
    table_add(table, TONE_ACCENT, word_project(record));
    table_add(table, TONE_PLAIN, word_agent(record));
    table_add(table, TONE_FAINT, revision ? alloc_format("%lld", revision) : alloc_format("-"));
    table_add(table, TONE_FAINT, word_age(record_created_at(record), planlatch_time_now()));
    table_add(table, TONE_PLAIN, safe_line(word_title(record)));
}

/* So that an empty list means that nobody waits. */
static void add_waiting_sessions(json_t *records, struct planlatch_client *client) {
    json_auto_t *sessions = query_sessions(client, NULL);
    size_t i;
    json_t *session;
    json_array_foreach (sessions, i, session)
        if (record_waits_alone(session))
            json_array_append(records, session);
}

static bool print_table(struct pages *pages, bool history, struct planlatch_error *error) {
    bool is_whole_inbox = !history && json_object_size(pages->params) == 1;
    json_auto_t *records = json_array();
    json_auto_t *short_id_uses = json_object();
    for (json_t *record; (record = pages_next(pages, error));) {
        json_array_append(records, record);
        count_short_id(short_id_uses, record);
    }
    if (pages->failed)
        return false;
    if (is_whole_inbox && pages->wanted)
        add_waiting_sessions(records, pages->client);
    if (!json_array_size(records)) {
        fputs(history ? "Nothing was found.\n" : "Nothing is waiting. --all lists history too.\n",
              stderr);
        return true;
    }

    struct shape shape = {.has_state = history};
    size_t i;
    const json_t *record;
    json_array_foreach (records, i, record) {
        shape.has_kind |= record_session_ref(record) || kind_of(record) != KIND_PLAN;
        shape.has_state |= record_is_unreachable(record);
    }
    AUTO_TABLE struct table table = {0};
    add_headings(&table, shape);
    json_array_foreach (records, i, record)
        add_row(&table, record, short_id_uses, shape);
    output_start(true);
    table_print(&table);
    output_finish();
    return true;
}

int command_list(const struct invocation *invocation) {
    bool history = invocation_option(invocation, "all") || invocation_option(invocation, "state");
    double limit = history ? HISTORY_DEFAULT : 1e9;
    if (!invocation_number(invocation, "limit", 1, 1e9, &limit))
        return EXIT_USAGE;
    struct planlatch_error error;
    json_auto_t *params = filter_params(
        invocation, history ? "all" : planlatch_state_name(PLANLATCH_STATE_PENDING), &error);
    if (!params)
        return complain_of(&error);

    AUTO_CLIENT struct planlatch_client *client =
        planlatch_client_connect(invocation->socket, &error);
    if (invocation_option(invocation, "json"))
        filter_default_to_plans(params, invocation);
    AUTO_PAGES struct pages pages = {.client = client,
                                     .method = "item.list",
                                     .member = "items",
                                     .params = params,
                                     .wanted = (int64_t)limit};
    if (!client || !(invocation_option(invocation, "json") ? pages_print_json(&pages, &error)
                                                           : print_table(&pages, history, &error)))
        return complain_of(&error);
    AUTO_FREE char *cursor = safe_line(fields_peek(pages.page, "nextCursor"));
    if (*cursor)
        fprintf(stderr, "There are more: add --cursor %s, or raise --limit.\n", cursor);
    return EXIT_SUCCESS;
}
