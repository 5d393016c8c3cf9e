/* The plan that a turn's work is set against: as a view, and beside the work on a wide screen. */
#include "turn.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "clients/tui/screen.h"
#include "clients/view/form/moved_comments.h"
#include "clients/view/markdown/document.h"
#include "proto/fields.h"

static void add_plan(struct layout *layout, struct turn_panel *open) {
    json_auto_t *sent = draft_sent_on_final_text(open->plan);
    struct planlatch_text notes = fields_peek(sent, "feedback"),
                          edit = fields_peek(open->plan, "editedPlan");
    if (!planlatch_text_is_blank(notes)) {
        layout_add_words(layout, TONE_ACCENT, "Your notes", notes);
        layout_add_row(layout, 0);
    }
    if (!open->plan_document)
        open->plan_document = document_of(record_plan_text(open->plan));
    layout_add_document(layout, open->plan_document);
    layout_insert_comments(layout, json_object_get(sent, "comments"), false, "Your note");
    if (!edit.data)
        return;
    AUTO_DIFF struct diff diff = diff_of(fields_peek(open->plan, "planContent"), edit);
    layout_add_row(layout, 0);
    layout_add_line(layout, TONE_ACCENT | LOOK_BOLD, "What you changed in the agent's plan");
    layout_add_diff(layout, &diff, DIFF_FOLDED, NULL, NULL);
}

void turn_fill_plan(struct panel *panel) {
    add_plan(&panel->layout, turn_of(panel));
}

bool turn_draw_plan_aside(struct panel *panel, int bottom) {
    struct turn_panel *open = turn_of(panel);
    struct layout *aside = &open->aside;
    if (!open->plan)
        return false;
    if (aside->columns != screen_columns() - 2) {
        layout_deinit(aside);
        aside->columns = screen_columns() - 2;
        add_plan(aside, open);
    }
    size_t height = bottom > 1 ? (size_t)bottom - 1 : 0;
    if (open->aside_top + height > aside->count)
        open->aside_top = aside->count > height ? aside->count - height : 0;
    AUTO_STYLED struct styled title = {0};
    styled_add(&title, TONE_STRONG, "The approved plan");
    styled_add(&title, TONE_FAINT, aside->count > height ? " · J K scroll" : "");
    screen_put_rule(0, &title);
    heading_draw_position(0, open->aside_top + height, aside->count);
    for (size_t i = 0; i < height && open->aside_top + i < aside->count; i++)
        screen_put_row(1 + (int)i, 1, aside, open->aside_top + i, 0);
    return true;
}

void turn_scroll_aside(struct turn_panel *open, int direction) {
    size_t step = (size_t)screen_rows() / 2;
    if (!open->plan || !screen_is_wide())
        panel_warn(&open->panel, open->plan ? "The plan stands beside the work on a wider screen. "
                                              "5 shows it alone."
                                            : "This work has no approved plan.");
    else if (direction > 0)
        open->aside_top += step;
    else
        open->aside_top -= step < open->aside_top ? step : open->aside_top;
}
