#include "clients/base/complain.h"
#include "clients/view/output.h"
#include "clients/view/safe_text.h"
#include "clients/view/table.h"
#include "filter.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

#include <inttypes.h>

#define HISTORY_DEFAULT 100

static char *word_agent(const struct planlatch_plan *plan) {
    struct buffer out = {0};
    AUTO_FREE char *agent = word_or_dash(plan->request.agent);
    buffer_add_string(&out, agent);
    if (word_is_remote(plan) || (plan->via == PLANLATCH_VIA_AGENT && plan->request.host.length)) {
        buffer_add_string(&out, "@");
        safe_add_line(&out, plan->request.host);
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

static void add_row(struct table *table, const struct planlatch_plan *plan,
                    const json_t *short_id_uses, bool with_state) {
    table_add(table, TONE_WARNING, word_id(plan->request.request_id, short_id_uses));
    if (with_state)
        table_add(table, word_state_tone(plan), alloc_format("%s", word_state(plan)));
    table_add(table, TONE_ACCENT, word_project(plan->request.cwd));
    table_add(table, TONE_PLAIN, word_agent(plan));
    table_add(table, TONE_FAINT, alloc_format("%" PRId64, plan->revision));
    table_add(table, TONE_FAINT, word_age(plan->created_at, planlatch_time_now()));
    table_add(table, TONE_PLAIN, safe_line(plan->request.summary));
}

static bool print_table(struct pages *pages, bool history, struct planlatch_error *error) {
    static const char *const headings[] = {"ID",  "STATE", "PROJECT", "AGENT",
                                           "REV", "AGE",   "TITLE"};
    AUTO_TABLE struct table table = {0};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (history || i != 1)
            table_add_heading(&table, headings[i]);

    json_auto_t *records = json_array();
    json_auto_t *short_id_uses = json_object();
    for (json_t *record; (record = pages_next(pages, error));) {
        json_array_append(records, record);
        count_short_id(short_id_uses, record);
    }
    if (pages->failed)
        return false;
    for (size_t i = 0; i < json_array_size(records); i++) {
        struct planlatch_plan plan;
        if (!planlatch_plan_decode(&plan, json_array_get(records, i), error))
            return false;
        add_row(&table, &plan, short_id_uses, history);
    }
    if (table.count == table.columns) {
        fputs(history ? "No plans found.\n" : "No plans are waiting. --all lists history too.\n",
              stderr);
        return true;
    }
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
    AUTO_PAGES struct pages pages = {.client = client,
                                     .method = "plan.list",
                                     .member = "plans",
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
