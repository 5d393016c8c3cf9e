#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "clients/view/work/work_view.h"
#include "filter.h"
#include "handlers.h"
#include "origin_columns.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

#define HISTORY_DEFAULT 100
#define ROOMY_COLUMNS 100
#define WIDE_COLUMNS 140

static struct planlatch_text whole_id(const json_t *record) {
    return fields_peek(record, record_session_ref(record) ? "ref" : "requestId");
}

static void count_short_id(json_t *uses, const json_t *record) {
    AUTO_FREE char *id = word_short_id(whole_id(record));
    json_object_set_new(uses, id, json_integer(fields_peek_integer(uses, id) + 1));
}

/* As it can be pasted into a command: whole, if its short form is another row's too. */
static char *word_unique_id(const json_t *record, const json_t *uses) {
    AUTO_FREE char *id = word_short_id(whole_id(record));
    bool is_shared = fields_peek_integer(uses, id) > 1;
    return word_for_shell(is_shared ? whole_id(record) : planlatch_text_of(id));
}

static char *word_work(const json_t *record) {
    bool is_brief = output_columns() && output_columns() < WIDE_COLUMNS;
    char *size = (is_brief ? work_view_brief_size : work_view_size)(record);
    return size ? size : alloc_format("-");
}

static void print_table(const json_t *records, bool has_state) {
    output_start(true);
    json_auto_t *short_id_uses = json_object();
    json_auto_t *worktrees = origin_worktrees(records);
    bool has_kind = false, has_revision = false, has_work = false;
    /* On a narrow terminal, a column of first revisions is not worth its room. */
    bool is_narrow = output_columns() && output_columns() < ROOMY_COLUMNS;
    size_t i;
    const json_t *record;
    json_array_foreach (records, i, record) {
        count_short_id(short_id_uses, record);
        has_kind |= record_session_ref(record) || kind_of(record) != KIND_PLAN;
        has_work |= json_object_get(record, "files") != NULL;
        has_state |= record_is_unreachable(record);
        has_revision |= fields_peek_integer(record, "revision") > is_narrow;
    }
    AUTO_TABLE struct table table = {0};
    table_add_heading(&table, "ID");
    if (has_state)
        table_add_heading(&table, "STATE");
    if (has_kind)
        table_add_heading(&table, "KIND");
    origin_add_headings(&table, worktrees);
    if (has_revision)
        table_add_heading(&table, "REV");
    table_add_heading(&table, "AGE");
    table.wide_column = has_work ? table.columns : 0;
    if (has_work)
        table_add_heading(&table, "WORK");
    table_add_heading(&table, "TITLE");
    json_array_foreach (records, i, record) {
        table_add(&table, TONE_WARNING, word_unique_id(record, short_id_uses));
        if (has_state)
            table_add_of(&table, record, COLUMN_STATE);
        if (has_kind)
            table_add(&table, record_group(record) == GROUP_FAILED ? TONE_BAD : TONE_PLAIN,
                      alloc_format("%s", word_kind(record)));
        origin_add_cells(&table, records, worktrees, i);
        if (has_revision)
            table_add_of(&table, record, COLUMN_REVISION);
        table_add_of(&table, record, COLUMN_AGE);
        if (has_work)
            table_add(&table, TONE_PLAIN, word_work(record));
        table_add(&table, TONE_PLAIN, safe_line(word_title(record)));
    }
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
    if (!params)
        return complain_of(&error);
    bool is_filtered = json_object_size(params) > 1;
    if (json)
        filter_default_to_plans(params, invocation);
    else if (history)
        fields_put_new(params, "turns", json_true());
    json_auto_t *records = json || history
                               ? query_list(invocation, "item.list", params, (size_t)limit, &error)
                               : query_inbox(invocation, params, (size_t)limit, &error);
    if (!records)
        return complain_of(&error);

    size_t count = json_array_size(records);
    while (json_array_size(records) > (size_t)limit)
        json_array_remove(records, json_array_size(records) - 1);
    if (json)
        print_json(records);
    else if (json_array_size(records))
        print_table(records, history);
    else
        fputs(history       ? "Nothing was found.\n"
              : is_filtered ? "Nothing is waiting that fits those filters.\n"
                            : "Nothing is waiting. --all lists history too.\n",
              stderr);
    AUTO_FREE char *cursor = safe_line(fields_peek(params, "cursor"));
    if (*cursor)
        fprintf(stderr, "There are more: add --cursor %s, or raise --limit.\n", cursor);
    else if (count > (size_t)limit)
        fprintf(stderr, "There are more: raise --limit to %zu.\n", count);
    return EXIT_SUCCESS;
}
