#include "open_plan_layout.h"

#include "clients/base/record.h"
#include "clients/view/carry.h"
#include "clients/view/document.h"
#include "proto/fields.h"

#include <string.h>

static void add_feedback(struct layout *layout, int look, const char *label,
                         struct planlatch_text text) {
    if (!text.length)
        return;
    layout_add_text(layout, look, "┃ ", look | LOOK_BOLD, planlatch_text_of(label));
    layout_add_text(layout, look, "┃ ", TONE_PLAIN, text);
    layout_add_row(layout, 0);
}

static void add_changes(struct open_plan *open, const json_t *comments) {
    const struct baseline *previous = &open->baseline;
    AUTO_DIFF struct diff diff = diff_of(previous->text, record_plan_text(open->record));
    AUTO_FREE char *name = baseline_name(previous);
    layout_add_text(&open->layout, TONE_FAINT, "Since ", TONE_FAINT, planlatch_text_of(name));
    add_feedback(&open->layout, TONE_ACCENT, "Feedback on the last revision", previous->feedback);
    if (!diff.added && !diff.removed)
        layout_add_text(&open->layout, TONE_PLAIN, "", TONE_STRONG,
                        planlatch_text_of("The text has not changed."));
    layout_add_diff(&open->layout, &diff, true, previous->comments, comments);
    layout_insert_comments(&open->layout, previous->comments, true, "Said of the last revision");
}

/* Numbered by the agent's text, since that is what comments are on. */
static void add_edit(struct open_plan *open) {
    AUTO_DIFF struct diff diff =
        diff_of(open->plan.request.plan_content, open_plan_edited_text(open));
    layout_add_edit(&open->layout, &diff);
}

static void add_plan(struct open_plan *open) {
    struct planlatch_text text = record_plan_text(open->record);
    struct planlatch_text title = open->plan.request.summary;
    /* An agent's own summary can say more than its plan, and the header has room for one line. */
    if (!text.length || !memmem(text.data, text.length, title.data, title.length)) {
        layout_add_text(&open->layout, TONE_PLAIN, "", LOOK_ITALIC, title);
        layout_add_row(&open->layout, 0);
    }
    if (open->view == VIEW_SOURCE) {
        layout_add_source(&open->layout, text);
        return;
    }
    if (!open->document)
        open->document = document_of(text);
    layout_add_document(&open->layout, open->document);
}

static void fill(struct open_plan *open) {
    /* Comments are made on the agent's lines, which only the edit's view has once an edit is
     * approved. */
    bool has_agents_lines = open->view == VIEW_EDIT || !open->plan.edited_plan.data;
    json_t *comments = has_agents_lines ? json_object_get(open->draft->body, "comments") : NULL;
    json_decref(open->sent_remarks);
    open->sent_remarks = carry_sent_remarks(open->record);
    const json_t *sent =
        has_agents_lines ? open->plan.comments : json_object_get(open->sent_remarks, "comments");
    json_auto_t *unfolded = json_array();
    json_array_extend(unfolded, comments);
    json_array_extend(unfolded, (json_t *)sent);
    add_feedback(&open->layout, TONE_WARNING, "Your feedback",
                 fields_peek(open->draft->body, "feedback"));
    add_feedback(&open->layout, TONE_ACCENT, "Feedback that was sent",
                 has_agents_lines ? word_feedback(&open->plan)
                                  : fields_peek(open->sent_remarks, "feedback"));
    if (open->view == VIEW_CHANGES)
        add_changes(open, unfolded);
    else if (open->view == VIEW_EDIT)
        add_edit(open);
    else
        add_plan(open);
    layout_insert_comments(&open->layout, sent, false, "Sent");
    layout_insert_comments(&open->layout, comments, false, "Your comment");
    if (!open->layout.count)
        layout_add_row(&open->layout, 0);
}

void open_plan_lay_out(struct open_plan *open) {
    int columns = screen_columns() - open->gutter_width - 1;
    columns = columns < LAYOUT_COLUMNS_MIN ? LAYOUT_COLUMNS_MIN : columns;
    if (columns == open->layout.columns && open->laid_out_body == open->draft->body &&
        json_equal(open->laid_out_draft, open->draft->body))
        return;
    int line = 0;
    for (size_t i = 0; i <= open->cursor && i < open->layout.count; i++)
        if (layout_row(&open->layout, i).line)
            line = layout_row(&open->layout, i).line;
    size_t from_top = open->cursor - open->top;
    bool was_at_start = open->cursor == 0;

    json_decref(open->laid_out_draft);
    json_decref(open->laid_out_body);
    open->laid_out_draft = json_deep_copy(open->draft->body);
    open->laid_out_body = json_incref(open->draft->body);
    if (!open_plan_has_view(open, open->view))
        open->view = VIEW_RENDERED;
    layout_deinit(&open->layout);
    open->layout.columns = columns;
    fill(open);

    open->cursor = 0;
    while (!was_at_start && open->cursor + 1 < open->layout.count &&
           layout_row(&open->layout, open->cursor).line < line)
        open->cursor++;
    open->top = open->cursor > from_top ? open->cursor - from_top : 0;
}
