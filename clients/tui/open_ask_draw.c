#include "open_ask.h"

#include "clients/view/ask_form.h"
#include "heading.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "screen.h"

static void add_words(struct layout *layout, const char *label, struct planlatch_text text) {
    if (planlatch_text_is_blank(text))
        return;
    layout_add_text(layout, TONE_WARNING, "┃ ", TONE_WARNING | LOOK_BOLD, planlatch_text_of(label));
    layout_add_text(layout, TONE_WARNING, "┃ ", TONE_PLAIN, text);
}

static void add_part(struct open_ask *open, size_t index) {
    struct layout *layout = &open->layout;
    const json_t *part = open_ask_part(open, index), *pick = open_ask_pick(open, index), *choice;
    bool is_current = index == open->part, is_picking = open->intent == ASK_ACCEPTING;
    size_t i, first = layout->count;
    layout_add_part_text(layout, part);
    json_array_foreach (json_object_get(part, "choices"), i, choice) {
        size_t start = layout->count;
        layout_add_choice(layout, choice, fields_is_true(part, "multiple"),
                          is_picking && ask_form_is_chosen(pick, i), is_current && is_picking);
        if (is_current && i == open->cursor)
            open->focus = (struct row_span){start, layout->count};
    }
    if (!planlatch_text_is_blank(fields_peek(pick, "text"))) {
        bool is_replaced =
            !fields_is_true(part, "multiple") && json_array_size(json_object_get(pick, "chosen"));
        add_words(layout, is_replaced ? "Not sent, since you picked a choice" : "Your answer",
                  fields_peek(pick, "text"));
    } else if (is_current && is_picking && fields_is_true(part, "freeText")) {
        json_auto_t *own = json_pack("{ss ss}", "key", "e", "label", "Write your own answer");
        layout_add_choice(layout, own, fields_is_true(part, "multiple"), false, true);
    }
    if (is_current && open->cursor == ASK_NO_CURSOR)
        open->focus = (struct row_span){first, layout->count};
}

static void lay_out_pending(struct open_ask *open) {
    struct layout *layout = &open->layout;
    if (!open_ask_is_question(open)) {
        layout_add_detail(layout, open->record);
        layout_add_row(layout, 0);
    }
    for (size_t i = 0; open_ask_part(open, i); i++) {
        if (i)
            layout_add_row(layout, 0);
        add_part(open, i);
    }
}

static void add_if_unsent(struct open_ask *open, const char *label, const json_t *typed) {
    json_auto_t *given = ask_form_words_given(open->record);
    for (size_t i = 0; i < json_array_size(given); i++)
        if (json_equal(json_array_get(given, i), typed))
            return;
    add_words(&open->layout, label, planlatch_text_of_json(typed));
}

static void lay_out_ended(struct open_ask *open) {
    struct layout *layout = &open->layout;
    layout_add_ask(layout, open->record);
    layout_add_row(layout, 0);
    add_words(layout, "Feedback that was sent",
              fields_peek(word_answer_given(open->record), "feedback"));
    for (size_t i = 0; open_ask_part(open, i); i++)
        add_if_unsent(open, "Your answer, which was not sent",
                      json_object_get(open_ask_pick(open, i), "text"));
}

static void lay_out(struct open_ask *open) {
    struct layout *layout = &open->layout;
    if (open->is_laid_out && layout->columns == screen_columns() - 3)
        return;
    open->is_laid_out = true;
    layout_deinit(layout);
    layout->columns = screen_columns() - 3;
    bool is_pending = open_ask_is_pending(open);
    if (!is_pending)
        heading_add_ending(layout, open->record, open->is_deleted);
    else
        heading_add_notice(layout, open->record);
    if (layout->count)
        layout_add_row(layout, 0);
    if (!is_pending)
        add_if_unsent(open, "Your feedback, which was not sent",
                      json_object_get(open->picks, "feedback"));
    else if (open->intent == ASK_REFUSING)
        add_words(layout, "Your feedback", fields_peek(open->picks, "feedback"));
    if (is_pending)
        lay_out_pending(open);
    else
        lay_out_ended(open);
}

/* What Enter would send. */
static void draw_intent(const struct open_ask *open, int row) {
    bool refuses = open->intent == ASK_REFUSING;
    bool has_feedback = !planlatch_text_is_blank(fields_peek(open->picks, "feedback"));
    const char *detail = has_feedback ? ", with feedback" : "";
    if (!refuses)
        detail = ask_form_is_chosen(open_ask_pick(open, 0), 0) ? " once" : ", with the wider grant";
    AUTO_STYLED struct styled title = {0};
    styled_take(&title, (refuses ? TONE_BAD : TONE_GOOD) | LOOK_BOLD,
                alloc_format("%s%s", fields_peek(open->form, refuses ? "no" : "yes").data, detail));
    screen_put_rule(row, &title);
}

static void scroll(struct open_ask *open) {
    size_t count = open->layout.count;
    if (open->must_show_focus && open->focus.end) {
        screen_scroll_to(open->focus.end - 1, count, open->page, &open->top);
        screen_scroll_to(open->focus.first, count, open->page, &open->top);
    }
    open->must_show_focus = false;
    if (open->top + (size_t)open->page > count)
        open->top = count > (size_t)open->page ? count - (size_t)open->page : 0;
}

void open_ask_draw(struct open_ask *open, int bottom) {
    lay_out(open);
    bool is_question = open_ask_is_question(open);
    int top = heading_draw(open->record, open->is_deleted) + 1;
    if (open_ask_is_pending(open) && open->intent != (is_question ? ASK_ACCEPTING : ASK_READING))
        draw_intent(open, --bottom);
    open->page = bottom - top;
    if (open->page < 1)
        return;
    scroll(open);

    AUTO_STYLED struct styled title = {0};
    styled_take(&title, TONE_STRONG,
                is_question
                    ? alloc_format("Question")
                    : word_or_dash(fields_peek(json_object_get(open->record, "ask"), "tool")));
    screen_put_rule(top - 1, &title);
    size_t shown = open->top + (size_t)open->page;
    heading_draw_position(top - 1, shown, open->layout.count);
    for (size_t i = open->top; i < open->layout.count && i < shown; i++, top++) {
        if (open_ask_is_pending(open) && open->cursor != ASK_NO_CURSOR && i == open->focus.first)
            screen_put_text(top, 0, TONE_ACCENT | LOOK_BOLD, ">");
        screen_put_row(top, 2, &open->layout, i, 0);
    }
    open->end_was_seen |= shown >= open->layout.count;
    open->is_on_screen = true;
}

const char *open_ask_key_hints(const struct open_ask *open) {
    if (!open_ask_is_pending(open))
        return "j/k move|t tmux pane|! shell|q back|? help";
    bool is_question = open_ask_is_question(open);
    if (open->intent == ASK_REFUSING)
        return is_question ? "Enter decline|f feedback|Esc cancel"
                           : "Enter deny|f feedback|Esc cancel";
    if (is_question && open_ask_part(open, 1))
        return "1-9 pick|Tab next part|Enter answer|r decline|q back|t tmux pane|? help";
    if (is_question && json_array_size(json_object_get(open_ask_part(open, 0), "choices")) &&
        !fields_is_true(open_ask_part(open, 0), "multiple") &&
        !ask_form_is_filled(open_ask_pick(open, 0)))
        return "1-9 answer|r decline|q back|t tmux pane|! shell|? help";
    if (is_question)
        return "Enter answer|r decline|q back|t tmux pane|! shell|? help";
    if (open->intent == ASK_ACCEPTING)
        return "Enter allow|1-9 how|Space more|Esc cancel";
    return "a allow|r deny|f deny with feedback|q back|t tmux pane|! shell|? help";
}
