#include "open_plan_keys.h"

#include "answering.h"
#include "clients/view/carry.h"
#include "jump.h"
#include "open_plan_layout.h"
#include "proto/comment.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

static void find(struct open_plan *open, int direction, bool from_here) {
    size_t count = open->layout.count;
    for (size_t step = !from_here; open->search && step <= count; step++) {
        size_t at = (open->cursor + (direction > 0 ? step : 2 * count - step)) % count;
        if (strcasestr(layout_row(&open->layout, at).styled.text.data, open->search)) {
            open->cursor = at;
            return;
        }
    }
    if (open->search)
        context_notice(open->context, TONE_WARNING, "Not found.");
}

/* The draft's own comment under the cursor, if any. */
static json_t *comment_at_cursor(const struct open_plan *open) {
    size_t i;
    json_t *comment;
    json_array_foreach (json_object_get(open->draft->body, "comments"), i, comment)
        if (comment == layout_row(&open->layout, open->cursor).comment)
            return comment;
    return NULL;
}

static void start_comment(struct open_plan *open) {
    json_t *comment = open->anchor_line ? NULL : comment_at_cursor(open);
    int first, last;
    if (!comment && !open_plan_selection(open, &first, &last)) {
        context_notice(open->context, TONE_WARNING,
                       "Move to a line of the plan to comment on it, or press f for feedback.");
        return;
    }
    open->draft->typed_comment = comment =
        comment ? comment : draft_add_comment(open->draft, first, last);
    open->anchor_line = 0;
    AUTO_FREE char *lines = word_comment_lines(comment);
    input_open(&open->context->input, INPUT_COMMENT, alloc_format("Comment on %s", lines),
               comment_of(comment).text);
}

void open_plan_take_input(struct open_plan *open, bool closes) {
    struct planlatch_text text = buffer_text(&open->context->input.text);
    if (open->context->input.purpose == INPUT_FEEDBACK) {
        draft_set_text(open->draft, "feedback", text);
        if (open->answering.open)
            answering_take_feedback(open);
    } else if (open->context->input.purpose == INPUT_COMMENT) {
        fields_put_text(open->draft->typed_comment, "text", text);
        draft_changed(open->draft);
        if (closes && planlatch_text_is_blank(text))
            draft_remove_comment(open->draft, open->draft->typed_comment);
        if (closes)
            open->draft->typed_comment = NULL;
    } else if (closes) {
        free(open->search);
        open->search = text.length ? alloc_string(text) : NULL;
        find(open, 1, true);
    }
}

static void edit_plan(struct open_plan *open) {
    struct context *context = open->context;
    if (!open->plan.request.can_edit) {
        context_notice(context, TONE_WARNING,
                       "This agent cannot take an edited plan. Comment on it instead.");
        return;
    }
    drafts_save(context->drafts, &context->feed, DRAFTS_ALL);
    struct planlatch_text mine = draft_edit(open->draft);
    enum edit_result result =
        context_edit(context, mine.data ? mine : open->plan.request.plan_content, &open->late_edit);
    if (result == EDIT_CHANGED)
        open_plan_set_edit(open, file_text(&open->late_edit.contents));
    if (result == EDIT_UNCHANGED)
        context_notice(context, TONE_WARNING,
                       "The editor saved no change. If it is still open, what you save there will "
                       "show here.");
    else
        edit_deinit(&open->late_edit);
}

static void show_next_displaced(struct open_plan *open) {
    const json_t *displaced = open->draft->displaced;
    size_t count = json_array_size(displaced), next = 0;
    if (!count) {
        context_notice(open->context, TONE_WARNING, "No edit has been displaced.");
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (json_equal(json_array_get(displaced, i), open->displaced_shown))
            next = (i + 1) % count;
    open_plan_show_view(open, VIEW_EDIT);
    open->displaced_shown = json_incref(json_array_get(displaced, next));
}

static void restore_displaced(struct open_plan *open) {
    drafts_save(open->context->drafts, &open->context->feed, DRAFTS_ALL);
    draft_keep_saved_edit(open->draft);
    json_auto_t *text = json_incref(open->displaced_shown);
    open_plan_set_edit(open, planlatch_text_of_json(text));
}

static void dismiss_displaced(struct open_plan *open) {
    struct planlatch_error error;
    if (draft_drop_displaced(open->draft, &open->context->feed, &error))
        open_plan_show_view(open, VIEW_EDIT);
    else
        context_notice(open->context, TONE_BAD, error.message);
}

static void delete_at_cursor(struct open_plan *open) {
    const json_t *comment = comment_at_cursor(open);
    if (!comment &&
        (open->view != VIEW_EDIT || open->plan.edited_plan.data || open->displaced_shown)) {
        context_notice(open->context, TONE_WARNING, "Move to a comment of yours to delete it.");
        return;
    }
    json_decref(open->deleted);
    open->deleted =
        comment ? json_pack("{s[O]}", "comments", comment)
                : json_pack("{sO}", "editedPlan", json_object_get(open->draft->body, "editedPlan"));
    if (comment)
        draft_remove_comment(open->draft, comment);
    else
        open_plan_set_edit(open, planlatch_text_of(""));
    context_notice(open->context, TONE_PLAIN,
                   comment ? "Comment deleted. u undoes that."
                           : "Your edit is discarded. u undoes that.");
}

static void carry(struct open_plan *open) {
    struct draft *from = open->previous_draft;
    if (!from || !draft_has_words(from)) {
        context_notice(open->context, TONE_WARNING, "The last revision has no unsent comments.");
        return;
    }
    carry_draft(from->body, open->previous.request.plan_content, open->draft->body,
                open->plan.request.plan_content);
    draft_changed(open->draft);
    drafts_save(open->context->drafts, &open->context->feed,
                DRAFTS_ALL); /* before it is taken from the old one */
    draft_keep_only_edit(from);
}

static void copy_draft(struct open_plan *open) {
    AUTO_FREE char *text = draft_text(open->draft);
    if (*text)
        screen_copy(planlatch_text_of(text));
    context_notice(open->context, TONE_PLAIN,
                   *text ? "The draft was sent to the terminal's clipboard."
                         : "There is no draft.");
}

static bool change_view(struct open_plan *open, int key) {
    enum plan_view view = open->view;
    if (key == '\t' || key == PRESS_BACK_TAB) {
        do
            view = (view + (key == '\t' ? 1 : VIEW_COUNT - 1)) % VIEW_COUNT;
        while (!open_plan_has_view(open, view));
    } else if (key == 's' || key == 'd') {
        enum plan_view wanted = key == 's' ? VIEW_SOURCE : VIEW_CHANGES;
        view = view == wanted ? VIEW_RENDERED : wanted;
    } else if (key >= '1' && key < '1' + VIEW_COUNT) {
        view = (enum plan_view)(key - '1');
    } else {
        return false;
    }
    if (open_plan_has_view(open, view))
        open_plan_show_view(open, view);
    return true;
}

static void press_while_pending(struct open_plan *open, int key) {
    if (key == FORM_KEY_APPROVE) {
        answering_open(open, ANSWER_APPROVAL);
    } else if (key == FORM_KEY_REJECT) {
        answering_open(open, ANSWER_REJECTION);
    } else if (key == 'c') {
        start_comment(open);
    } else if (key == 'v' || key == 'V') {
        open->anchor_line = open->anchor_line ? 0 : layout_row(&open->layout, open->cursor).line;
    } else if (key == 'f') {
        open_plan_start_feedback(open);
    } else if (key == 'e') {
        edit_plan(open);
    } else if (key == 'p') {
        carry(open);
    }
}

static void undo(struct open_plan *open, const json_t *deleted) {
    if (json_object_get(deleted, "editedPlan"))
        draft_keep_saved_edit(open->draft);
    draft_put_back(open->draft, deleted);
    if (planlatch_text_equal(draft_edit(open->draft), planlatch_text_of_json(open->known_edit)))
        return;
    open_plan_note_edit_known(open);
    open_plan_show_view(open, VIEW_EDIT);
}

enum open_plan_next open_plan_press(struct open_plan *open, int key) {
    open_plan_lay_out(open);
    json_auto_t *undoable = TAKE(open->deleted);
    if (screen_move_cursor(key, &open->cursor, open->layout.count, open->page) ||
        change_view(open, key) || jump_press(open->context, open->record, key))
        open->deleted = TAKE(undoable);
    else if (key == PRESS_ESCAPE && open->anchor_line)
        open->anchor_line = 0;
    else if (key == PRESS_ESCAPE && open->displaced_shown)
        open_plan_show_view(open, VIEW_EDIT);
    else if (key == 'q' || key == 'h' || key == PRESS_LEFT || key == PRESS_ESCAPE)
        return OPEN_PLAN_CLOSE;
    else if (key == 'o' && open_plan_newer(open))
        return OPEN_PLAN_OPEN_NEWER;
    else if (key == '/')
        input_open(&open->context->input, INPUT_PLAN_SEARCH, alloc_format("Find in this plan"),
                   planlatch_text_of(""));
    else if (key == 'n' || key == 'N')
        find(open, key == 'n' ? 1 : -1, false);
    else if (key == 'y')
        copy_draft(open);
    else if (key == 'x')
        delete_at_cursor(open);
    else if (key == 'u' && undoable)
        undo(open, undoable);
    else if (key == 'w')
        show_next_displaced(open);
    else if (key == 'W' && open->displaced_shown)
        restore_displaced(open);
    else if (key == 'X' && open->displaced_shown)
        dismiss_displaced(open);
    else if (open_plan_is_pending(open))
        press_while_pending(open, key);
    return OPEN_PLAN_STAY;
}
