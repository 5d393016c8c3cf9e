#include "open_plan_draw.h"

#include "answering.h"
#include "heading.h"
#include "open_plan_layout.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define BANNER_ROWS_MAX 4
#define ROWS_AHEAD 3

static void draw_views(const struct open_plan *open, int row) {
    const char *names[VIEW_COUNT] = {" 1 Plan ", " 2 Source ", " 3 Changes ",
                                     open->displaced_shown ? " Displaced edit " : " 4 Your edit "};
    AUTO_STYLED struct styled bar = {0};
    for (enum plan_view view = 0; view < VIEW_COUNT; view++)
        if (open_plan_has_view(open, view))
            styled_add(&bar, view == open->view ? TONE_ACCENT | LOOK_REVERSE : TONE_PLAIN,
                       names[view]);
    screen_put_rule(row, &bar);
    heading_draw_position(row, open->top + (size_t)open->page, open->layout.count);
}

static void add_pending_banners(struct layout *banners, const struct open_plan *open) {
    const struct planlatch_error *failure = &open->draft->failure;
    if (failure->code && failure->code != PLANLATCH_ERROR_UNREACHABLE) {
        AUTO_FREE char *text = alloc_format("Your draft is not saved: %s.", failure->message);
        heading_add_banner(banners, TONE_BAD, text);
    }
    heading_add_notice(banners, open->record);
    if (draft_edit(open->draft).data && !open->displaced_shown)
        heading_add_banner(banners, TONE_WARNING,
                           "You have edited this plan. Approving sends your text.");
    if (open->previous_draft && draft_has_words(open->previous_draft))
        heading_add_banner(banners, TONE_WARNING,
                           "You left a draft on the last revision: p carries it over.");
}

static void add_ended_banners(struct layout *banners, const struct open_plan *open) {
    if (open_plan_newer(open))
        heading_add_banner(banners, TONE_ACCENT, "A newer revision is waiting: o opens it.");
    if (!draft_is_empty(open->draft))
        heading_add_banner(banners, TONE_WARNING,
                           draft_has_words(open->draft)
                               ? "Your draft was not sent, and is kept: y copies it."
                               : "Your edit was not sent, and is kept: y copies it.");
    heading_add_ending(banners, open->record, open->is_deleted);
}

static void add_displaced_banner(struct layout *banners, const struct open_plan *open) {
    size_t count = json_array_size(open->draft->displaced);
    if (open->displaced_shown) {
        heading_add_banner(banners, TONE_WARNING,
                           "This edit was displaced. Approving does not send it.");
    } else if (count) {
        AUTO_FREE char *text =
            alloc_format("Two windows edited at once, and %zu displaced edit%s kept: w shows %s.",
                         count, count == 1 ? " is" : "s are", count == 1 ? "it" : "them");
        heading_add_banner(banners, TONE_WARNING, text);
    }
}

static int draw_banners(const struct open_plan *open, int row) {
    AUTO_LAYOUT struct layout banners = {.columns = screen_columns() - 2};
    if (open_plan_is_pending(open))
        add_pending_banners(&banners, open);
    else
        add_ended_banners(&banners, open);
    add_displaced_banner(&banners, open);
    for (size_t i = 0; i < banners.count && i < BANNER_ROWS_MAX; i++)
        screen_put_row(row++, 1, &banners, i, 0);
    if (banners.count > BANNER_ROWS_MAX)
        screen_put_text(row - 1, screen_columns() - 1, TONE_WARNING, "…");
    return row;
}

static void draw_row(const struct open_plan *open, size_t index, int screen_row) {
    struct row row = layout_row(&open->layout, index);
    int first, last, gutter = open->gutter_width;
    bool selected = open->anchor_line && open_plan_selection(open, &first, &last) &&
                    row.line >= first && row.line <= last;
    bool numbered =
        row.line && (index == 0 || layout_row(&open->layout, index - 1).line != row.line);
    AUTO_FREE char *number =
        numbered ? alloc_format("%*d", gutter - 2, row.line) : alloc_format("%*s", gutter - 2, "");
    screen_put_text(screen_row, 0, TONE_ACCENT | LOOK_BOLD, index == open->cursor ? ">" : "");
    screen_put_text(screen_row, 1,
                    index == open->cursor || selected ? TONE_ACCENT | LOOK_REVERSE : TONE_FAINT,
                    number);

    AUTO_STYLED struct styled text = {0};
    styled_add_part(&text, &row.styled, 0, row.styled.text.length);
    for (char *found = text.text.data; open->search && (found = strcasestr(found, open->search));
         found += strlen(open->search))
        memset(text.looks.data + (found - text.text.data), TONE_WARNING | LOOK_REVERSE,
               strlen(open->search));
    screen_put(screen_row, gutter, &text, selected ? LOOK_REVERSE : 0);
}

void open_plan_draw(struct open_plan *open, int bottom) {
    struct input *input = &open->context->input;
    /* Not for each key that is typed: a long plan takes a moment. */
    if (!input->purpose || !open->layout.count ||
        open->layout.columns != screen_columns() - open->gutter_width - 1)
        open_plan_lay_out(open);

    int top = draw_banners(open, heading_draw(open->record, open->is_deleted)) + 1;
    if (open->answering.open && !input->purpose)
        bottom = answering_draw(open, top + 2, bottom);
    open->page = bottom - top > 1 ? bottom - top : 1;
    /* A little past the cursor, where a comment on its line would be. */
    screen_scroll_to(open->cursor + ROWS_AHEAD < open->layout.count ? open->cursor + ROWS_AHEAD
                                                                    : open->layout.count - 1,
                     open->layout.count, open->page, &open->top);
    screen_scroll_to(open->cursor, open->layout.count, open->page, &open->top);
    draw_views(open, top - 1);
    for (size_t i = open->top; i < open->layout.count && top < bottom; i++)
        draw_row(open, i, top++);
}

const char *open_plan_key_hints(const struct open_plan *open) {
    if (open->answering.open)
        return open->answering.kind == ANSWER_APPROVAL
                   ? "Enter approve|j/k action|f notes|Esc cancel"
                   : "Enter reject|f feedback|Esc cancel";
    if (open->anchor_line)
        return "j/k extend|c comment on these lines|Esc cancel";
    if (open->displaced_shown)
        return "W make it your edit|w next|X delete all displaced edits|Esc back";
    if (!open_plan_is_pending(open))
        return "j/k move|Tab view|/ find|y copy draft|t tmux pane|q back|? help";
    return open->plan.request.can_edit ? "a approve|r reject|c comment|f feedback|e edit|t pane|q "
                                         "back|v select|Tab view|/ find|? help"
                                       : "a approve|r reject|c comment|f feedback|t pane|q back|v "
                                         "select|Tab view|/ find|? help";
}
