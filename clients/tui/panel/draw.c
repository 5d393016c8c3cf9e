#include "panel.h"

#include "clients/tui/heading.h"
#include "clients/tui/screen.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

#define BANNER_ROWS_MAX 4
#define ROWS_AHEAD 3
#define FOOT_WORDS_BYTES 16384 /* more than a foot can show */

/* The cursor, a line's number, and a space. */
static int gutter_of(const struct panel *panel) {
    return panel->number_width + 2;
}

static int columns_of(const struct panel *panel) {
    int columns = screen_columns() - gutter_of(panel) - 1;
    return columns < LAYOUT_COLUMNS_MIN ? LAYOUT_COLUMNS_MIN : columns;
}

bool panel_has_line_cursor(const struct panel *panel) {
    return panel->number_width || panel->kind->has_line_cursor;
}

void panel_lay_out(struct panel *panel) {
    json_t *body = panel->kind->has_fixed_rows ? json_null() : panel->draft->body;
    if (columns_of(panel) == panel->layout.columns && panel->laid_out_body == body &&
        json_equal(panel->laid_out_draft, body))
        return;
    bool keeps_line = panel_has_line_cursor(panel) && panel->layout.count;
    int line = 0;
    for (size_t i = 0; i <= panel->cursor && i < panel->layout.count; i++)
        if (layout_row(&panel->layout, i).line)
            line = layout_row(&panel->layout, i).line;

    json_decref(panel->laid_out_draft);
    json_decref(panel->laid_out_body);
    panel->laid_out_draft = json_deep_copy(body);
    panel->laid_out_body = json_incref(body);
    if (panel->layout.columns != columns_of(panel))
        panel->rows_seen = 0;
    layout_deinit(&panel->layout);
    panel->layout.columns = columns_of(panel);
    panel->kind->fill(panel);
    if (!panel->layout.count)
        layout_add_row(&panel->layout, 0);

    if (keeps_line && panel->cursor) {
        size_t from_top = panel->cursor - panel->top;
        panel->cursor = 0;
        while (panel->cursor < panel->layout.count &&
               layout_row(&panel->layout, panel->cursor).line < line)
            panel->cursor++;
        panel->top = panel->cursor > from_top ? panel->cursor - from_top : 0;
    }
    if (panel->cursor >= panel->layout.count)
        panel->cursor = panel->layout.count - 1;
}

void panel_add_words(struct panel *panel, int look, const char *label, struct planlatch_text text) {
    if (planlatch_text_is_blank(text))
        return;
    layout_add_words(&panel->layout, look, label, text);
    layout_add_row(&panel->layout, 0);
}

static void add_ended_banners(struct layout *banners, const struct panel *panel) {
    if (panel->form->is_document && panel_newer(panel))
        heading_add_banner(banners, TONE_ACCENT, "A newer revision is waiting: o opens it.");
    if (!draft_is_empty(panel->draft))
        heading_add_banner(banners, TONE_WARNING,
                           draft_has_words(panel->draft)
                               ? "Your draft was not sent, and is kept: y copies it."
                               : "Your edit was not sent, and is kept: y copies it.");
    heading_add_ending(banners, panel->record, panel->is_deleted);
}

static int draw_banners(const struct panel *panel, int row) {
    AUTO_LAYOUT struct layout banners = {.columns = screen_columns() - 2};
    const struct planlatch_error *failure = &panel->draft->failure;
    if (!panel_is_pending(panel)) {
        add_ended_banners(&banners, panel);
    } else if (failure->code && failure->code != PLANLATCH_ERROR_UNREACHABLE) {
        AUTO_FREE char *text = alloc_format("Your draft is not saved: %s.", failure->message);
        heading_add_banner(&banners, TONE_BAD, text);
    }
    if (panel->kind->add_banners)
        panel->kind->add_banners(panel, &banners);
    for (size_t i = 0; i < banners.count && i < BANNER_ROWS_MAX; i++)
        screen_put_row(row++, 1, &banners, i, 0);
    if (banners.count > BANNER_ROWS_MAX)
        screen_put_text(row - 1, screen_columns() - 1, TONE_WARNING, "…");
    return row;
}

static void draw_row(const struct panel *panel, size_t index, int screen_row) {
    struct row row = layout_row(&panel->layout, index);
    int first, last, width = panel->number_width;
    bool selected = panel->anchor_line && panel_selection(panel, &first, &last) &&
                    row.line >= first && row.line <= last;
    bool numbered =
        width && row.line && (index == 0 || layout_row(&panel->layout, index - 1).line != row.line);
    AUTO_FREE char *number =
        numbered ? alloc_format("%*d", width, row.line) : alloc_format("%*s", width, "");
    screen_put_text(screen_row, 0, TONE_ACCENT | LOOK_BOLD, index == panel->cursor ? ">" : "");
    screen_put_text(screen_row, 1,
                    index == panel->cursor || selected ? TONE_ACCENT | LOOK_REVERSE : TONE_FAINT,
                    number);

    AUTO_STYLED struct styled text = {0};
    styled_add_part(&text, &row.styled, 0, row.styled.text.length);
    /* The cursor is on a row's own numbers, or else on all of it. */
    size_t own_numbers = strspn(row.styled.text.data, " 0123456789"),
           first_run = styled_run_end(&text, 0);
    own_numbers = own_numbers < first_run ? own_numbers : first_run;
    if (index == panel->cursor && panel->kind->has_line_cursor && own_numbers > 1)
        memset(text.looks.data, TONE_ACCENT | LOOK_REVERSE, own_numbers - 1);
    else if (index == panel->cursor && panel->kind->has_line_cursor && row.line)
        selected = true;
    for (char *found = text.text.data; panel->search && (found = strcasestr(found, panel->search));
         found += strlen(panel->search))
        memset(text.looks.data + (found - text.text.data), TONE_WARNING | LOOK_REVERSE,
               strlen(panel->search));
    screen_put(screen_row, gutter_of(panel), &text, selected ? LOOK_REVERSE : 0);
}

void panel_add_words_to_foot(const struct panel *panel, struct foot *foot) {
    struct planlatch_text words = draft_field(panel->draft, DRAFT_FEEDBACK);
    if (!planlatch_text_is_blank(words))
        layout_add_text(&foot->rows, TONE_WARNING, "┃ ", TONE_PLAIN,
                        text_cut(words, FOOT_WORDS_BYTES));
}

/* It takes up to half of the room. Gives its first row. */
static int draw_foot(struct panel *panel, int highest, int bottom) {
    struct foot foot = {.rows.columns = screen_columns() - 2};
    panel->kind->fill_foot(panel, &foot);
    int count = (int)foot.rows.count, room = (bottom - highest) / 2;
    int height = count < room ? count : room > 1 ? room : 1;
    if (foot.title.text.length) {
        height = count ? height : 0;
        bottom -= height + 1;
        screen_put_rule(bottom, &foot.title);
        for (int i = 0; i < height; i++)
            screen_put_row(bottom + 1 + i, 1, &foot.rows, (size_t)i, 0);
        if (height < count)
            screen_put_text(bottom, screen_columns() - 12, TONE_WARNING, " cut short ");
    }
    styled_deinit(&foot.title);
    layout_deinit(&foot.rows);
    return bottom;
}

void panel_draw(struct panel *panel, int bottom) {
    bool is_typing = panel->context->input.purpose;
    /* Laying out a long plan takes a moment, so it is not done for each key that is typed. */
    if (!is_typing || panel->layout.columns != columns_of(panel))
        panel_lay_out(panel);

    int top = 1;
    if (panel->kind->about != ABOUT_NO_RECORD)
        top += draw_banners(panel, heading_draw(panel->record, panel->is_deleted));
    panel->form_is_hidden = is_typing;
    if (panel->kind->fill_foot && !is_typing)
        bottom = draw_foot(panel, top, bottom);
    else if (panel->intent && !is_typing)
        bottom = panel_form_draw(panel, top + 2, bottom);
    panel->form_is_hidden |= bottom <= top;
    panel->page = bottom - top > 1 ? bottom - top : 1;
    size_t count = panel->layout.count;
    /* It scrolls a little past the cursor, where a comment on that line would be. */
    screen_scroll_to(panel->cursor + ROWS_AHEAD < count ? panel->cursor + ROWS_AHEAD : count - 1,
                     count, panel->page, &panel->top);
    screen_scroll_to(panel->cursor, count, panel->page, &panel->top);

    AUTO_STYLED struct styled title = {0};
    panel->kind->add_title(panel, &title);
    screen_put_rule(top - 1, &title);
    heading_draw_position(top - 1, panel->top + (size_t)panel->page,
                          panel->has_later_rows ? SIZE_MAX : count);
    for (size_t i = panel->top; i < count && top < bottom; i++) {
        draw_row(panel, i, top++);
        panel->end_was_seen |= i + 1 == count;
        panel->rows_seen += i == panel->rows_seen;
    }
}
