#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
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
    AUTO_FREE char *agent = word_or_dash(fields_peek(record, "agent"));
    AUTO_FREE char *host = safe_line(fields_peek(record, "host"));
    return *host && !record_is_local(record) ? alloc_format("%s@%s", agent, host) : TAKE(agent);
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

static void print_table(const json_t *records, bool has_state) {
    json_auto_t *short_id_uses = json_object();
    bool has_kind = false;
    size_t i;
    const json_t *record;
    json_array_foreach (records, i, record) {
        count_short_id(short_id_uses, record);
        has_kind |= record_session_ref(record) || kind_of(record) != KIND_PLAN;
        has_state |= record_is_unreachable(record);
    }
    const char *headings[] = {"ID",
                              has_state ? "STATE" : NULL,
                              has_kind ? "KIND" : NULL,
                              "PROJECT",
                              "AGENT",
                              "REV",
                              "AGE",
                              "TITLE"};
    AUTO_TABLE struct table table = {0};
    for (i = 0; i < COUNT_OF(headings); i++)
        if (headings[i])
            table_add_heading(&table, headings[i]);
    json_array_foreach (records, i, record) {
        table_add(&table, TONE_WARNING,
                  *record_id(record) ? word_id(fields_peek(record, "requestId"), short_id_uses)
                                     : alloc_format("-"));
        if (has_state)
            table_add_of(&table, record, COLUMN_STATE);
        if (has_kind)
            table_add_of(&table, record, COLUMN_KIND);
        table_add_of(&table, record, COLUMN_PROJECT);
        table_add(&table, TONE_PLAIN, word_agent(record));
        table_add_of(&table, record, COLUMN_REVISION);
        table_add_of(&table, record, COLUMN_AGE);
        table_add(&table, TONE_PLAIN, safe_line(word_title(record)));
    }
    output_start(true);
    table_print(&table);
    output_finish();
}

int command_list(const struct invocation *invocation) {
    bool history = invocation_option(invocation, "all") || invocation_option(invocation, "state");
    bool json = invocation_option(invocation, "json");
    double limit = history ? HISTORY_DEFAULT : 1e9;
    if (!invocation_number(invocation, "limit", 1, 1e9, &limit))
        return EXIT_USAGE;
    struct planlatch_error error;
    json_auto_t *params = filter_params(
        invocation, history ? "all" : planlatch_state_name(PLANLATCH_STATE_PENDING), &error);
    bool is_whole_inbox = !history && !json && json_object_size(params) == 1;
    if (json)
        filter_default_to_plans(params, invocation);
    json_auto_t *records =
        params ? query_list(invocation, "item.list", params, (size_t)limit, &error) : NULL;
    if (!records)
        return complain_of(&error);

    /* Without the sessions that wait in their own terminals, an empty list would mislead. */
    json_auto_t *sessions = is_whole_inbox && json_array_size(records) < (size_t)limit
                                ? query_sessions(invocation, NULL)
                                : NULL;
    records_add_waiting_alone(records, sessions);
    if (json)
        print_json(records);
    else if (json_array_size(records))
        print_table(records, history);
    else
        fputs(history ? "Nothing was found.\n" : "Nothing is waiting. --all lists history too.\n",
              stderr);
    AUTO_FREE char *cursor = safe_line(fields_peek(params, "cursor"));
    if (*cursor)
        fprintf(stderr, "There are more: add --cursor %s, or raise --limit.\n", cursor);
    return EXIT_SUCCESS;
}
