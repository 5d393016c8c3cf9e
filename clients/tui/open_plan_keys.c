#include "open_plan.h"

#include "clients/view/carry.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

static void find(struct app *app, int direction, bool from_here) {
    struct open_plan *open = app->open;
    size_t count = open->layout.count;
    for (size_t step = !from_here; open->search && step <= count; step++) {
        size_t at = (open->cursor + (direction > 0 ? step : 2 * count - step)) % count;
        if (strcasestr(layout_row(&open->layout, at).styled.text.data, open->search)) {
            open->cursor = at;
            return;
        }
    }
    if (open->search)
        app_notice(app, TONE_WARNING, "Not found.");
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

static void start_comment(struct app *app) {
    struct open_plan *open = app->open;
    json_t *comment = open->anchor_line ? NULL : comment_at_cursor(open);
    int first, last;
    if (!comment && !open_plan_selection(open, &first, &last)) {
        app_notice(app, TONE_WARNING,
                   "Move to a line of the plan to comment on it, or press f for feedback.");
        return;
    }
    open->draft->typed_comment = comment =
        comment ? comment : draft_add_comment(open->draft, first, last);
    open->anchor_line = 0;
    AUTO_FREE char *lines = word_comment_lines(comment);
    input_open(&app->input, INPUT_COMMENT, alloc_format("Comment on %s", lines),
               fields_peek(comment, "text"));
}

void open_plan_take_input(struct app *app, bool closes) {
    struct open_plan *open = app->open;
    struct planlatch_text text = buffer_text(&app->input.text);
    if (app->input.purpose == INPUT_FEEDBACK) {
        draft_set_text(open->draft, "feedback", text);
    } else if (app->input.purpose == INPUT_COMMENT) {
        fields_put_text(open->draft->typed_comment, "text", text);
        draft_changed(open->draft);
        if (closes && planlatch_text_is_blank(text))
            draft_remove_comment(open->draft, open->draft->typed_comment);
        if (closes)
            open->draft->typed_comment = NULL;
    } else if (closes) {
        free(open->search);
        open->search = text.length ? alloc_string(text) : NULL;
        find(app, 1, true);
    }
}

static void edit_plan(struct app *app) {
    struct open_plan *open = app->open;
    struct planlatch_text original = open->plan.request.plan_content,
                          mine = open_plan_edited_text(open);
    AUTO_BUFFER struct buffer edited = {0};
    if (!open->plan.request.can_edit) {
        app_notice(app, TONE_WARNING,
                   "This agent cannot take an edited plan. Comment on it instead.");
    } else if (app_edit(app, mine.data ? mine : original, &edited)) {
        struct planlatch_text text = buffer_text(&edited);
        bool is_edit = !planlatch_text_is_blank(text) && !planlatch_text_equal(text, original);
        draft_set_text(open->draft, "editedPlan", is_edit ? text : planlatch_text_of(""));
        open_plan_show_view(open, VIEW_EDIT);
    }
}

static void delete_at_cursor(struct app *app) {
    struct open_plan *open = app->open;
    const json_t *comment = comment_at_cursor(open);
    if (!comment && (open->view != VIEW_EDIT || open->plan.edited_plan.data)) {
        app_notice(app, TONE_WARNING, "Move to a comment of yours to delete it.");
        return;
    }
    json_decref(open->before_deleting);
    open->before_deleting = json_deep_copy(open->draft->body);
    if (comment)
        draft_remove_comment(open->draft, comment);
    else
        draft_set_text(open->draft, "editedPlan", planlatch_text_of(""));
    app_notice(app, TONE_PLAIN,
               comment ? "Comment deleted. u undoes that."
                       : "Your edit is discarded. u undoes that.");
}

static void carry(struct app *app) {
    struct open_plan *open = app->open;
    struct draft *from = open->previous_draft;
    if (!from || !draft_has_words(from)) {
        app_notice(app, TONE_WARNING, "The last revision has no unsent comments.");
        return;
    }
    carry_draft(from->body, open->previous.request.plan_content, open->draft->body,
                open->plan.request.plan_content);
    draft_changed(open->draft);
    drafts_save(app->drafts, &app->feed, true); /* before it is taken from the old one */
    draft_keep_only_edit(from);
}

static void copy_draft(struct app *app) {
    AUTO_FREE char *text = draft_text(app->open->draft);
    if (*text)
        screen_copy(planlatch_text_of(text));
    app_notice(app, TONE_PLAIN,
               *text ? "The draft was sent to the terminal's clipboard." : "There is no draft.");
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

static void press_while_pending(struct app *app, int key) {
    struct open_plan *open = app->open;
    if (key == 'a' || key == 'r') {
        answering_open(open, key == 'a');
    } else if (key == 'c') {
        start_comment(app);
    } else if (key == 'v' || key == 'V') {
        open->anchor_line = open->anchor_line ? 0 : layout_row(&open->layout, open->cursor).line;
    } else if (key == 'f') {
        open_plan_start_feedback(app);
    } else if (key == 'e') {
        edit_plan(app);
    } else if (key == 'p') {
        carry(app);
    }
}

void open_plan_start_feedback(struct app *app) {
    input_open(&app->input, INPUT_FEEDBACK, alloc_format("Feedback for the agent"),
               fields_peek(app->open->draft->body, "feedback"));
}

void open_plan_press(struct app *app, int key) {
    struct open_plan *open = app->open;
    open_plan_lay_out(open);
    json_auto_t *undoable = TAKE(open->before_deleting);
    if (open->answering.open)
        answering_press(app, key);
    else if (screen_move_cursor(key, &open->cursor, open->layout.count, open->page) ||
             change_view(open, key))
        open->before_deleting = TAKE(undoable);
    else if (key == PRESS_ESCAPE && open->anchor_line)
        open->anchor_line = 0;
    else if (key == 'q' || key == 'h' || key == PRESS_LEFT || key == PRESS_ESCAPE)
        open_plan_close(app);
    else if (key == '/')
        input_open(&app->input, INPUT_PLAN_SEARCH, alloc_format("Find in this plan"),
                   planlatch_text_of(""));
    else if (key == 'n' || key == 'N')
        find(app, key == 'n' ? 1 : -1, false);
    else if (key == 't')
        app_jump(app, &open->plan);
    else if (key == 'y')
        copy_draft(app);
    else if (key == 'x')
        delete_at_cursor(app);
    else if (key == 'u' && undoable)
        draft_replace(open->draft, TAKE(undoable));
    else if (key == 'o' && open_plan_newer(app))
        open_plan_open(app, fields_peek(open_plan_newer(app), "requestId").data);
    else if (open_plan_is_pending(open))
        press_while_pending(app, key);
}
