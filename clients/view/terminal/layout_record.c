/* The parts of records as rows: details, forms, changes and prompts. */
#include "clients/base/daemon/record.h"
#include "clients/view/detail.h"
#include "clients/view/form/form.h"
#include "clients/view/safe_text.h"
#include "layout.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

static int look_of_line(const json_t *line) {
    if (fields_is(line, "mark", "+"))
        return TONE_GOOD;
    if (fields_is(line, "mark", "-"))
        return TONE_BAD;
    if (fields_is(line, "mark", "file"))
        return TONE_STRONG;
    return fields_is(line, "mark", "@") ? TONE_ACCENT : TONE_PLAIN;
}

void layout_add_detail(struct layout *layout, const json_t *record) {
    json_auto_t *lines = detail_lines(record);
    size_t i;
    const json_t *line;
    json_array_foreach (lines, i, line)
        layout_add_code(layout, &(struct styled){0}, "│ ", look_of_line(line),
                        fields_peek(line, "text"), (int)i + 1);
}

static void add_choice(struct layout *layout, const json_t *choice, bool is_multiple, int shown) {
    static const char *const marks[2][2] = {{"( ) ", "(*) "}, {"[ ] ", "[x] "}};
    bool is_chosen = shown & SHOW_PICKS && fields_is_true(choice, "chosen");
    AUTO_STYLED struct styled markers = {0};
    AUTO_STYLED struct styled text = {0};
    styled_add(&markers, is_chosen ? TONE_GOOD | LOOK_BOLD : TONE_FAINT,
               marks[is_multiple][is_chosen]);
    if (shown & SHOW_KEYS)
        styled_take(&markers, TONE_ACCENT | LOOK_BOLD,
                    alloc_format("%1s ", fields_peek(choice, "key").data));
    styled_take(&text, is_chosen ? TONE_STRONG : TONE_PLAIN,
                alloc_format("%s%s", fields_peek(choice, "label").data,
                             fields_is_true(choice, "recommended") ? " (recommended)" : ""));
    if (shown & SHOW_NOTES && fields_peek(choice, "note").length) {
        styled_add(&text, is_chosen ? TONE_PLAIN : TONE_FAINT, ": ");
        styled_take(&text, is_chosen ? TONE_PLAIN : TONE_FAINT,
                    text_untabbed(fields_peek(choice, "note")));
    }
    layout_add_hanging(layout, &markers, &text, 0, true);
}

struct row_range layout_add_part(struct layout *layout, const json_t *part, int shown,
                                 const json_t *wanted) {
    struct row_range range = {layout->count, 0};
    if (fields_peek(part, "header").length)
        layout_add_text(layout, TONE_PLAIN, "", TONE_ACCENT, fields_peek(part, "header"));
    if (fields_peek(part, "text").length)
        layout_add_text(layout, TONE_PLAIN, "", TONE_STRONG, fields_peek(part, "text"));
    size_t i;
    const json_t *choice;
    json_array_foreach (form_choices(part), i, choice) {
        size_t first = layout->count;
        if (!fields_is_true(choice, "off"))
            add_choice(layout, choice, fields_is_true(part, "multiple"), shown);
        if (choice == wanted)
            range = (struct row_range){first, layout->count};
    }
    if (shown & SHOW_KEYS && fields_is_true(part, "freeText") && !json_object_get(part, "words")) {
        json_auto_t *own = json_pack("{ss ss}", "key", "e", "label", "Write your own answer");
        add_choice(layout, own, fields_is_true(part, "multiple"), shown);
    }
    return range;
}

void layout_add_ask(struct layout *layout, const json_t *record) {
    if (form_kind_of(record)->has_detail) {
        layout_add_detail(layout, record);
        return;
    }
    json_auto_t *sent = form_draft_sent(record);
    json_auto_t *form = form_of(record, sent);
    for (size_t i = 0; i < form_part_count(form); i++) {
        const json_t *part = form_part(form, i);
        if (i)
            layout_add_row(layout, 0);
        layout_add_part(layout, part, SHOW_PICKS | SHOW_NOTES, NULL);
        if (json_object_get(part, "words"))
            layout_add_text(layout, TONE_GOOD, "┃ ", TONE_PLAIN, fields_peek(part, "words"));
        else if (!sent && fields_is_true(part, "freeText") && json_array_size(form_choices(part)))
            layout_add_text(layout, TONE_PLAIN, "    ", TONE_FAINT,
                            planlatch_text_of("or an answer in your own words"));
    }
}

static void add_labelled(struct layout *layout, const char *label, const char *margin,
                         struct planlatch_text text) {
    if (!text.length)
        return;
    if (layout->count)
        layout_add_row(layout, 0);
    layout_add_line(layout, TONE_FAINT, label);
    layout_add_text(layout, TONE_FAINT, margin, TONE_PLAIN, text);
}

void layout_add_prompt(struct layout *layout, const json_t *record) {
    add_labelled(layout, "Your prompt", "❯ ", planlatch_text_trim(fields_peek(record, "prompt")));
}

void layout_add_session(struct layout *layout, const json_t *record) {
    if (record_waits_alone(record))
        layout_add_line(layout, TONE_WARNING,
                        "Only its own terminal can answer this: t goes there.");
    int64_t since = fields_peek_time(record, "activeAt");
    AUTO_FREE char *time = word_local_time(since);
    AUTO_FREE char *doing = since ? alloc_format("Since %s", time) : alloc_format("Now");
    add_labelled(layout, doing, "", fields_peek(record, "activity"));
    add_labelled(layout,
                 session_state_of(record) == SESSION_WAITING ? "What it waits for"
                 : turn_is_failure(turn_outcome_of(record))  ? "The agent's error"
                                                             : "The agent's last message",
                 "", fields_peek(record, "message"));
    layout_add_prompt(layout, record);
}

void layout_add_turn(struct layout *layout, const json_t *record, const json_t *document) {
    const json_t *ask = json_object_get(record, "ask");
    struct planlatch_text error = fields_peek(ask, "error"), message = fields_peek(ask, "message");
    if (error.length)
        layout_add_text(layout, TONE_BAD, "┃ ", TONE_PLAIN, planlatch_text_trim(error));
    if (error.length && message.length)
        layout_add_row(layout, 0);
    if (message.length && document)
        layout_add_document(layout, document);
    else if (message.length)
        layout_add_text(layout, TONE_PLAIN, "", TONE_PLAIN, message);
    else if (!error.length)
        layout_add_line(layout, TONE_FAINT, "The agent left no message.");
}

void layout_add_changes(struct layout *layout, const struct baseline *baseline,
                        struct planlatch_text text, const json_t *comments) {
    AUTO_DIFF struct diff diff = diff_of(baseline->text, text);
    if (!planlatch_text_is_blank(baseline->feedback)) {
        layout_add_words(layout, TONE_ACCENT, "Feedback on the last revision", baseline->feedback);
        layout_add_row(layout, 0);
    }
    if (!diff.added && !diff.removed)
        layout_add_line(layout, TONE_STRONG, "The text has not changed.");
    layout_add_diff(layout, &diff, DIFF_FOLDED, baseline->comments, comments);
    layout_insert_comments(layout, baseline->comments, true, "Said of the last revision");
}

void layout_add_outcome(struct layout *layout, const json_t *record) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, record, NULL))
        return;
    AUTO_STYLED struct styled what = {0};
    styled_take(&what, TONE_STRONG, alloc_format("%s ", word_outcome(&report.outcome)));
    styled_add(&what, report.outcome.prompt_kept ? TONE_GOOD : TONE_BAD,
               word_prompt_fate(&report.outcome));
    layout_add_styled(layout, &(struct styled){0}, &what, 0, true);
    if (word_outcome_reason(&report).length)
        layout_add_text(layout, TONE_FAINT, "│ ", TONE_PLAIN, word_outcome_reason(&report));
    if (fields_peek(record, "hook").length)
        layout_add_text(layout, TONE_FAINT, "The hook: ", TONE_PLAIN, fields_peek(record, "hook"));
    AUTO_FREE char *keeping = word_prompt_keeping(record);
    layout_add_line(layout, TONE_FAINT, keeping);
    if (fields_peek(record, "prompt").length)
        layout_add_text(layout, TONE_FAINT, "❯ ", TONE_PLAIN, fields_peek(record, "prompt"));
}
