/* The requests that review a plan: its views, comments and edit. */
#include "plan.h"

#include "clients/view/form/moved_comments.h"
#include "proto/fields.h"

json_t *plan_add_comment(struct panel *panel) {
    struct comment comment = {0};
    if (panel_selection(panel, &comment.start_line, &comment.end_line))
        return draft_add_comment(panel->draft, comment);
    panel_warn(panel, "Move to a line of the plan to comment on it, or press f for feedback.");
    return NULL;
}

/* Makes a text the draft's edit, and shows it. A blank one, or the agent's own, means no edit. */
static void set_edit(struct plan_panel *open, struct planlatch_text text) {
    bool is_edit = !planlatch_text_is_blank(text) && !planlatch_text_equal(text, open->text);
    draft_set_text(open->panel.draft, "editedPlan", is_edit ? text : planlatch_text_of(""));
    plan_note_edit_known(open);
    plan_show_view(open, is_edit ? VIEW_EDIT : VIEW_RENDERED);
}

void plan_take_late_edit(struct panel *panel) {
    struct plan_panel *open = plan_of(panel);
    if (!open->late_edit.path)
        return;
    struct planlatch_text edit = draft_edit(open->panel.draft);
    bool editor_has_it = planlatch_text_equal(edit, file_text(&open->late_edit.contents));
    /* Reading fails while an editor replaces the file. The next frame tries again. */
    if (editor_reread(&open->late_edit, NULL) != EDIT_CHANGED)
        return;
    if (edit.data && !editor_has_it)
        draft_keep_saved_edit(open->panel.draft);
    set_edit(open, file_text(&open->late_edit.contents));
}

bool plan_show_text_to_approve(struct panel *panel) {
    struct plan_panel *open = plan_of(panel);
    struct planlatch_text edit = draft_edit(panel->draft);
    if (edit.data || open->view == VIEW_EDIT)
        plan_show_view(open, edit.data ? VIEW_EDIT : VIEW_RENDERED);
    if (edit.data && planlatch_text_is_blank(edit))
        panel_warn(panel, "The edit is empty. e changes it, and x discards it.");
    else if (plan_note_edit_known(open))
        panel_warn(panel,
                   "Another window has changed the text to approve. Read it, then press a again.");
    else
        return true;
    return false;
}

static void edit_plan(struct plan_panel *open) {
    struct context *context = open->panel.context;
    if (!fields_is_true(open->panel.record, "canEdit")) {
        panel_warn(&open->panel, "This agent cannot take an edited plan. Comment on it instead.");
        return;
    }
    struct planlatch_text mine = draft_edit(open->panel.draft);
    enum edit_result result =
        context_edit(context, mine.data ? mine : open->text, &open->late_edit);
    if (result == EDIT_CHANGED)
        set_edit(open, file_text(&open->late_edit.contents));
    if (result == EDIT_UNCHANGED)
        panel_warn(&open->panel,
                   "The editor saved no change. If it is still open, what you save there will "
                   "show here.");
    else
        edit_deinit(&open->late_edit);
}

static void show_next_displaced(struct plan_panel *open) {
    const json_t *displaced = open->panel.draft->displaced;
    size_t count = json_array_size(displaced), next = 0;
    if (!count) {
        panel_warn(&open->panel, "No edit has been displaced.");
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (json_equal(json_array_get(displaced, i), open->displaced_shown))
            next = (i + 1) % count;
    plan_show_view(open, VIEW_EDIT);
    open->displaced_shown = json_incref(json_array_get(displaced, next));
}

static void restore_displaced(struct plan_panel *open) {
    context_save_drafts(open->panel.context);
    draft_keep_saved_edit(open->panel.draft);
    json_auto_t *text = json_incref(open->displaced_shown);
    set_edit(open, planlatch_text_of_json(text));
}

static void drop_displaced(struct plan_panel *open) {
    struct planlatch_error error;
    if (draft_drop_displaced(open->panel.draft, &open->panel.context->feed, &error))
        plan_show_view(open, VIEW_EDIT);
    else
        context_notice(open->panel.context, TONE_BAD, error.message);
}

static bool is_on_own_edit(const struct plan_panel *open) {
    return open->view == VIEW_EDIT && !open->approved_edit.data && !open->displaced_shown &&
           !panel_comment_at_cursor(&open->panel);
}

static void discard_edit(struct panel *panel) {
    json_decref(panel->deleted);
    panel->deleted =
        json_pack("{sO}", "editedPlan", json_object_get(panel->draft->body, "editedPlan"));
    set_edit(plan_of(panel), planlatch_text_of(""));
    context_notice(panel->context, TONE_PLAIN, "Your edit is discarded. u undoes that.");
}

static void move_last_draft(struct plan_panel *open) {
    struct draft *from = open->previous_draft;
    if (!from || !draft_has_words(from)) {
        panel_warn(&open->panel, "The last revision has no unsent comments.");
        return;
    }
    draft_move_to_revision(from->body, fields_peek(open->previous, "planContent"),
                           open->panel.draft->body, open->text);
    draft_changed(open->panel.draft);
    context_save_drafts(open->panel.context); /* before the old draft is emptied */
    draft_keep_only_edit(from);
}

static void restore_edit(struct plan_panel *open) {
    context_save_drafts(open->panel.context);
    draft_keep_saved_edit(open->panel.draft);
    panel_undo(&open->panel);
    if (plan_note_edit_known(open))
        plan_show_view(open, VIEW_EDIT);
}

static bool change_view(struct plan_panel *open, struct request request) {
    enum plan_view view = open->view;
    if (request.name == REQUEST_NEXT_TAB || request.name == REQUEST_PREVIOUS_TAB) {
        do
            view = (view + (request.name == REQUEST_NEXT_TAB ? 1 : VIEW_COUNT - 1)) % VIEW_COUNT;
        while (!plan_has_view(open, view));
    } else if (request.name == REQUEST_SOURCE || request.name == REQUEST_CHANGES) {
        enum plan_view wanted = request.name == REQUEST_SOURCE ? VIEW_SOURCE : VIEW_CHANGES;
        view = view == wanted ? VIEW_RENDERED : wanted;
    } else if (request.name == REQUEST_TAB) {
        view = (enum plan_view)(request.key - '1');
    } else {
        return false;
    }
    if (plan_has_view(open, view))
        plan_show_view(open, view);
    return true;
}

static bool request_while_pending(struct panel *panel, enum request_name name) {
    if (name == REQUEST_EDIT)
        edit_plan(plan_of(panel));
    else if (name == REQUEST_MOVE_DRAFT)
        move_last_draft(plan_of(panel));
    else
        return false;
    return true;
}

bool plan_request(struct panel *panel, struct request request) {
    struct plan_panel *open = plan_of(panel);
    enum request_name name = request.name;
    if (panel->intent)
        return false;
    if (name == REQUEST_CANCEL && open->displaced_shown && !panel->anchor_line)
        plan_show_view(open, VIEW_EDIT);
    else if (name == REQUEST_DELETE && is_on_own_edit(open))
        discard_edit(panel);
    else if (name == REQUEST_UNDO && json_object_get(panel->deleted, "editedPlan"))
        restore_edit(open);
    else if (name == REQUEST_SHOW_DISPLACED)
        show_next_displaced(open);
    else if (name == REQUEST_RESTORE_DISPLACED && open->displaced_shown)
        restore_displaced(open);
    else if (name == REQUEST_DROP_DISPLACED && open->displaced_shown)
        drop_displaced(open);
    else
        return panel_comment_request(panel, request) || change_view(open, request) ||
               (panel_is_pending(panel) && request_while_pending(panel, name));
    return true;
}
