#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/cli/terminal/answer/form_text.h"
#include "clients/view/baseline.h"
#include "clients/view/form/form.h"
#include "clients/view/markdown/document.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

/* An agent's text is indented, so that no line of it can pass for one of ours. */
static const char margin[] = "    ";

static void print_label(const char *label) {
    AUTO_FREE char *padded = alloc_format("%-10s", label);
    output_toned(TONE_FAINT, padded);
}

static void print_field(const char *label, struct planlatch_text value) {
    if (!value.length)
        return;
    AUTO_FREE char *safe = safe_line(value);
    print_label(label);
    puts(safe);
}

static void print_header(const json_t *record) {
    static const char *const fields[][2] = {{"Repo", "repo"},   {"Branch", "branch"},
                                            {"Folder", "cwd"},  {"Agent", "agent"},
                                            {"Model", "model"}, {"Host", "host"}};
    AUTO_FREE char *title = safe_line(word_title(record));
    output_toned(TONE_STRONG, title);
    putchar('\n');
    if (json_object_get(record, "title"))
        output_block(margin, fields_peek(record, "summary"));
    print_field("Id", fields_peek(record, "requestId"));
    print_label("State");
    output_toned(word_state_tone(record), word_state(record));
    if (form_kind_of(record)->is_document)
        printf(", revision %lld\n", json_integer_value(json_object_get(record, "revision")));
    else
        printf(", a %s\n", kind_noun(kind_of(record)));
    print_field("Tool", fields_peek(json_object_get(record, "ask"), "tool"));
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        print_field(fields[i][0], fields_peek(record, fields[i][1]));
    if (record_is_sandboxed(record))
        print_field("Via", planlatch_text_of("the agent socket"));
    print_field("Prompt", planlatch_text_trim(fields_peek(record, "prompt")));
    AUTO_FREE char *time = word_local_time(record_created_at(record));
    AUTO_FREE char *age = word_age(record_created_at(record), planlatch_time_now());
    print_label("Asked");
    printf("%s (%s ago)\n", time, age);
    if (record_ended_at(record)) {
        AUTO_FREE char *ended = word_local_time(record_ended_at(record));
        print_field("Ended", planlatch_text_of(ended));
    }
    AUTO_FREE char *notice = word_notice(record);
    if (record_state(record) == PLANLATCH_STATE_PENDING && *notice)
        print_field("Notice", planlatch_text_of(notice));
    putchar('\n');
}

static void print_ending(const json_t *record) {
    AUTO_FREE char *ending = word_ending(record);
    output_heading(ending);
    output_block("  │ ", fields_peek(form_answer_given(record), "feedback"));
    if (fields_peek(record, "editedPlan").data) {
        output_heading("The plan was edited and approved, with these changes to the agent's text");
        output_diff(fields_peek(record, "planContent"), fields_peek(record, "editedPlan"));
    }
}

static void print_ask(const json_t *record) {
    AUTO_LAYOUT struct layout layout = output_new_layout(sizeof margin);
    layout_add_ask(&layout, record);
    output_layout(margin, &layout);
}

static void print_plan(struct planlatch_text text, bool as_source) {
    if (as_source || !output_columns()) {
        output_source(margin, text);
        return;
    }
    json_auto_t *document = document_of(text);
    AUTO_LAYOUT struct layout layout = output_new_layout(sizeof margin);
    layout_add_document(&layout, document);
    output_layout(margin, &layout);
}

static void print_changes(const json_t *record, const struct baseline *baseline) {
    AUTO_FREE char *name = baseline_name(baseline);
    if (baseline->record)
        printf("Changes since %s\n\n", name);
    else
        puts("There is no earlier revision, so all of it is new.\n");
    if (baseline->record && !baseline->was_read)
        output_toned(TONE_WARNING, "Nobody answered the last revision, so the lines that have not "
                                   "changed may be unread too.\n\n");
    struct planlatch_text summary = fields_peek(baseline->record, "summary");
    if (!planlatch_text_equal(summary, fields_peek(record, "summary")))
        print_field("Was", summary);
    AUTO_LAYOUT struct layout layout = output_new_layout(0);
    layout_add_changes(&layout, baseline, record_plan_text(record), NULL);
    output_layout("", &layout);
}

static json_t *get_by_id(void *invocation, const char *method, const char *id) {
    return query_call_new(invocation, method, json_pack("{ss}", "requestId", id), NULL);
}

int command_show(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *record = query_item(invocation, false, &error);
    if (!invocation_option(invocation, "json"))
        record_for_reading(record);
    if (!record)
        return complain_of(&error);
    if (invocation_option(invocation, "json")) {
        print_json(record);
        return EXIT_SUCCESS;
    }
    bool diff = invocation_option(invocation, "diff");
    AUTO_BASELINE struct baseline baseline =
        baseline_find(diff ? record : NULL, get_by_id, (void *)invocation);
    output_start(true);
    print_header(record);
    if (!form_kind_of(record)->is_document)
        print_ask(record);
    else if (diff)
        print_changes(record, &baseline);
    else
        print_plan(record_plan_text(record), invocation_option(invocation, "source"));
    if (record_state(record) != PLANLATCH_STATE_PENDING)
        print_ending(record);
    else
        form_text_print(invocation, record);
    output_finish();
    return EXIT_SUCCESS;
}
