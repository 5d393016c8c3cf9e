/* The requests that make and delete comments on lines, of a plan or of a turn's work. */
#include "panel.h"

#include "proto/items/comment.h"
#include "proto/support/alloc.h"

bool panel_selection(const struct panel *panel, int *first, int *last) {
    size_t at = panel->cursor;
    /* A selection may end on a blank row or a comment. */
    while (panel->anchor_line && at && !layout_row(&panel->layout, at).line)
        at--;
    if (at >= panel->layout.count)
        return false;
    *first = *last = layout_row(&panel->layout, at).line;
    if (panel->anchor_line && (!*first || panel->anchor_line < *first))
        *first = panel->anchor_line;
    if (panel->anchor_line > *last)
        *last = panel->anchor_line;
    return *first != 0;
}

json_t *panel_comment_at_cursor(const struct panel *panel) {
    size_t i;
    json_t *comment;
    json_array_foreach (draft_comments(panel->draft), i, comment)
        if (comment == layout_row(&panel->layout, panel->cursor).comment)
            return comment;
    return NULL;
}

static void start_comment(struct panel *panel) {
    json_t *comment = panel->anchor_line ? NULL : panel_comment_at_cursor(panel);
    if (!comment)
        comment = panel->kind->add_comment(panel);
    if (!comment)
        return;
    panel->draft->typed_comment = comment;
    panel->anchor_line = 0;
    AUTO_FREE char *place = word_comment_place(comment);
    input_open(&panel->context->input, INPUT_COMMENT, alloc_format("Comment on %s", place),
               comment_of(comment).text);
}

static void delete_comment(struct panel *panel) {
    const json_t *comment = panel_comment_at_cursor(panel);
    if (!comment) {
        panel_warn(panel, "Move to a comment of yours to delete it.");
        return;
    }
    json_decref(panel->deleted);
    panel->deleted = json_pack("{s[O]}", "comments", comment);
    draft_remove_comment(panel->draft, comment);
    context_notice(panel->context, TONE_PLAIN, "Comment deleted. u undoes that.");
}

void panel_undo(struct panel *panel) {
    json_auto_t *deleted = TAKE(panel->deleted);
    draft_put_back(panel->draft, deleted);
}

bool panel_comment_request(struct panel *panel, struct request request) {
    enum request_name name = request.name;
    if (panel->intent)
        return false;
    if (name == REQUEST_CANCEL && panel->anchor_line)
        panel->anchor_line = 0;
    else if (name == REQUEST_DELETE)
        delete_comment(panel);
    else if (name == REQUEST_UNDO && panel->deleted)
        panel_undo(panel);
    else if (name == REQUEST_COMMENT && panel_is_pending(panel))
        start_comment(panel);
    else if (name == REQUEST_SELECT && panel_is_pending(panel))
        panel->anchor_line =
            panel->anchor_line ? 0 : layout_row(&panel->layout, panel->cursor).line;
    else
        return false;
    return true;
}
