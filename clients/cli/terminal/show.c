#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/cli/terminal/answer/form_text.h"
#include "clients/view/baseline.h"
#include "clients/view/form/form.h"
#include "clients/view/markdown/document.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/layout_work.h"
#include "clients/view/terminal/output.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"
#include "work.h"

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

static void print_origin(const json_t *record) {
    static const char *const fields[][2] = {{"Repo", "repo"},   {"Branch", "branch"},
                                            {"Folder", "cwd"},  {"Agent", "agent"},
                                            {"Model", "model"}, {"Host", "host"}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        print_field(fields[i][0], fields_peek(record, fields[i][1]));
    if (record_is_sandboxed(record))
        print_field("Via", planlatch_text_of("the agent socket"));
    print_field("Prompt", planlatch_text_trim(fields_peek(record, "prompt")));
}

static void print_time(const char *label, const json_t *record) {
    AUTO_FREE char *time = word_local_time(record_created_at(record));
    AUTO_FREE char *age = word_age(record_created_at(record), planlatch_time_now());
    print_label(label);
    printf("%s (%s ago)\n", time, age);
}

static void print_header(const json_t *record) {
    AUTO_FREE char *title = safe_line(word_title(record));
    output_toned(TONE_STRONG, title);
    putchar('\n');
    if (json_object_get(record, "title"))
        output_block(margin, fields_peek(record, "summary"));
    print_field("Id", fields_peek(record, "requestId"));
    print_label("State");
    output_toned(word_state_tone(record), word_state(record));
    if (form_kind_of(record)->is_document)
        printf(", revision %lld\n", fields_peek_integer(record, "revision"));
    else
        printf(", a %s\n", kind_noun(kind_of(record)));
    print_field("Tool", fields_peek(json_object_get(record, "ask"), "tool"));
    print_origin(record);
    print_time("Asked", record);
    if (record_ended_at(record)) {
        AUTO_FREE char *ended = word_local_time(record_ended_at(record));
        print_field("Ended", planlatch_text_of(ended));
    }
    AUTO_FREE char *notice = word_notice(record);
    struct planlatch_text line, rest = planlatch_text_of(notice);
    while (record_state(record) == PLANLATCH_STATE_PENDING &&
           planlatch_text_next_line(&rest, &line))
        print_field("Notice", line);
    putchar('\n');
}

static void print_ending(const json_t *record) {
    AUTO_FREE char *ending = word_ending(record);
    output_heading(ending);
    output_block("  │ ", form_words_given(record));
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

static void print_markdown(struct planlatch_text text, bool as_source) {
    if (as_source || !output_columns()) {
        output_source(margin, text);
        return;
    }
    json_auto_t *document = document_of(text);
    AUTO_LAYOUT struct layout layout = output_new_layout(sizeof margin);
    layout_add_document(&layout, document);
    output_layout(margin, &layout);
}

static void print_turn(const json_t *record, bool as_source) {
    const json_t *ask = json_object_get(record, "ask");
    struct planlatch_text message = fields_peek(ask, "message");
    if (message.length && (as_source || !output_columns())) {
        output_block("    ┃ ", fields_peek(ask, "error"));
        output_source(margin, message);
        return;
    }
    json_auto_t *document = message.length ? document_of(message) : NULL;
    AUTO_LAYOUT struct layout layout = output_new_layout(sizeof margin);
    layout_add_turn(&layout, record, document);
    output_layout(margin, &layout);
}

static void print_work(const json_t *turn) {
    AUTO_LAYOUT struct layout layout = output_new_layout(sizeof margin);
    layout_add_files(&layout, turn, json_object_get(turn, "files"), SIZE_MAX, NULL);
    if (layout.count)
        output_heading("The work");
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

/* This is where the text of a reply that did not arrive is kept. */
static void print_unsent_reply(const struct invocation *invocation, const json_t *turn) {
    json_auto_t *saved = get_by_id((void *)invocation, "draft.get", record_id(turn));
    const json_t *draft = json_object_get(saved, "draft"), *comment;
    struct planlatch_text reply = fields_peek(draft, "feedback");
    AUTO_LAYOUT struct layout comments = output_new_layout(2);
    size_t i;
    json_array_foreach (json_object_get(draft, "comments"), i, comment)
        layout_add_quoted_comment(&comments, comment, TONE_WARNING, "A comment");
    if (reply.length || comments.count)
        output_heading("A reply that has not been sent");
    output_block("  │ ", reply);
    output_layout("  ", &comments);
    if (comments.count && record_state(turn) == PLANLATCH_STATE_PENDING)
        puts("The inbox and the page send this draft. 'planlatch reply' does not.");
}

static void print_item(const struct invocation *invocation, json_t *record) {
    record_for_reading(record);
    bool diff = invocation_option(invocation, "diff"),
         as_source = invocation_option(invocation, "source");
    AUTO_BASELINE struct baseline baseline =
        baseline_find(diff ? record : NULL, get_by_id, (void *)invocation);
    print_header(record);
    if (record_is_turn(record)) {
        print_turn(record, as_source);
        print_work(record);
        print_unsent_reply(invocation, record);
    } else if (!form_kind_of(record)->is_document) {
        print_ask(record);
    } else if (diff) {
        print_changes(record, &baseline);
    } else {
        print_markdown(record_plan_text(record), as_source);
    }
    if (record_state(record) != PLANLATCH_STATE_PENDING)
        print_ending(record);
    else
        form_text_print(invocation, record);
}

static void print_items_of(const struct invocation *invocation, const json_t *session) {
    json_auto_t *params =
        json_pack("{sO sb}", "sessionId", json_object_get(session, "sessionId"), "turns", true);
    json_auto_t *items = query_list(invocation, "item.list", params, SIZE_MAX, NULL);
    size_t i;
    const json_t *item;
    json_array_foreach (items, i, item) {
        AUTO_FREE char *id = word_id(item);
        AUTO_FREE char *title = safe_line(word_title(item));
        AUTO_FREE char *line = alloc_format("%s, %s: %s", id, word_kind(item), title);
        if (record_is_same_session(item, session))
            print_field("Waits on", planlatch_text_of(line));
    }
}

static void print_session(const struct invocation *invocation, const json_t *session) {
    print_field("Session", fields_peek(session, "id"));
    print_label("State");
    output_toned(word_state_tone(session), word_state(session));
    puts(record_waits_alone(session) ? ", in its own terminal" : "");
    print_origin(session);
    print_time("Since", session);
    AUTO_FREE char *doing = word_session_line(session, planlatch_time_now());
    if (fields_peek(session, "activity").length && session_state_of(session) != SESSION_WAITING)
        print_field("Doing", planlatch_text_of(doing));
    print_items_of(invocation, session);
    if (fields_peek(session, "message").length) {
        putchar('\n');
        print_markdown(fields_peek(session, "message"), invocation_option(invocation, "source"));
    }
    form_text_print_for_session(invocation, session);
}

int command_show(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *record = query_item_or_session(invocation, invocation->operands[0], false, &error);
    if (!record)
        return complain_of(&error);
    /* An idle session's turn has all of its message, and its work. */
    const char *turn_id = fields_peek(record, "turnRequestId").data;
    json_auto_t *turn = turn_id && session_state_of(record) == SESSION_IDLE
                            ? query_get(invocation, turn_id, NULL)
                        : record_is_turn(record) ? json_incref(record)
                                                 : NULL;
    bool of_turn = invocation_option(invocation, "turn");
    bool wants_diff = of_turn || invocation_option(invocation, "diff");
    if (wants_diff && turn)
        return work_show_diff(invocation, &turn);
    if (wants_diff && record_session_ref(record)) {
        complain("this session has no turn in the inbox, and only such a turn has a diff");
        return EXIT_FAILURE;
    }
    if (of_turn) {
        complain("--turn is for a turn, and this is a %s", kind_noun(kind_of(record)));
        return EXIT_USAGE;
    }
    if (invocation_option(invocation, "json")) {
        print_json(record);
        return EXIT_SUCCESS;
    }
    output_start(true);
    if (turn || !record_session_ref(record))
        print_item(invocation, turn ? turn : record);
    else
        print_session(invocation, record);
    output_finish();
    return EXIT_SUCCESS;
}
