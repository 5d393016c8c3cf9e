#include "open_plan.h"

#include "clients/base/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

static json_t *fetch(struct context *context, const char *request_id, struct planlatch_plan *plan,
                     struct planlatch_error *error) {
    json_auto_t *record = record_for_reading(feed_call_new(
        &context->feed, "plan.get", json_pack("{ss}", "requestId", request_id), error));
    if (!record || !planlatch_plan_decode(plan, record, error))
        return NULL;
    return json_incref(record);
}

static struct draft *draft_of(struct context *context, const json_t *record) {
    return drafts_get(&context->drafts, &context->feed, record);
}

static json_t *get_by_id(void *feed, const char *method, const char *id) {
    return feed_call_new(feed, method, json_pack("{ss}", "requestId", id), NULL);
}

static void load_previous(struct open_plan *open) {
    drafts_save(open->context->drafts, &open->context->feed, DRAFTS_ALL);
    open->baseline = baseline_find(open->record, get_by_id, &open->context->feed);
    const char *id = open->plan.previous_request_id.data;
    struct planlatch_plan previous;
    json_auto_t *record = id ? fetch(open->context, id, &previous, NULL) : NULL;
    if (!record_follows(open->record, record))
        return;
    open->previous_record = json_incref(record);
    open->previous = previous;
    open->previous_draft = draft_of(open->context, record);
}

/* The cursor, a line's number of three digits or more, and a space. */
static int gutter_width_of(struct planlatch_text plan) {
    int lines = 0;
    for (struct planlatch_text line; planlatch_text_next_line(&plan, &line);)
        lines++;
    return snprintf(NULL, 0, ">%3d ", lines);
}

struct open_plan *open_plan_new(struct context *context, const char *request_id) {
    struct planlatch_error error;
    struct planlatch_plan plan;
    json_t *record = fetch(context, request_id, &plan, &error);
    if (!record) {
        context_notice(context, TONE_BAD, error.message);
        return NULL;
    }
    struct open_plan *open = alloc_zeroed(1, sizeof *open);
    *open = (struct open_plan){
        .context = context, .record = record, .plan = plan, .draft = draft_of(context, record)};
    open->gutter_width = gutter_width_of(plan.request.plan_content);
    form_init(&open->form, record);
    load_previous(open);
    draft_drop_sent(open->draft, &plan);
    if (open->baseline.was_read && open_plan_is_pending(open))
        open->view = VIEW_CHANGES;
    if (open_plan_has_view(open, VIEW_EDIT))
        open->view = VIEW_EDIT;
    open_plan_note_edit_known(open);
    return open;
}

void open_plan_free(struct open_plan *open) {
    if (!open)
        return;
    json_decref(open->record);
    json_decref(open->previous_record);
    form_deinit(&open->form);
    json_decref(open->document);
    json_decref(open->deleted);
    baseline_deinit(&open->baseline);
    json_decref(open->known_edit);
    json_decref(open->displaced_shown);
    edit_deinit(&open->late_edit);
    json_decref(open->laid_out_draft);
    json_decref(open->laid_out_body);
    json_decref(open->sent_remarks);
    layout_deinit(&open->layout);
    free(open->search);
    json_decref(open->answering.draft);
    free(open);
}

/* Takes the plan's new state and draft, unless its id has gone to another plan. */
static void reload(struct open_plan *open) {
    struct planlatch_error error;
    struct planlatch_plan plan;
    json_auto_t *record = fetch(open->context, record_id(open->record), &plan, &error);
    if (!record && error.code != PLANLATCH_ERROR_NOT_FOUND)
        return;
    open->is_deleted = !record_is_same_item(record, open->record);
    if (open->is_deleted)
        return;
    json_decref(open->record);
    open->record = json_incref(record);
    open->plan = plan;
    open->draft = draft_of(open->context, record);
    draft_drop_sent(open->draft, &plan);
    if (plan.edited_plan.data)
        json_decref(TAKE(open->document));
    json_decref(TAKE(open->laid_out_draft));
}

static bool may_concern(const struct open_plan *open, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    const json_t *params = json_object_get(notification, "params");
    if (!notification || planlatch_text_is(method, "history.deleted"))
        return true;
    if (!planlatch_text_is(open->plan.request.request_id, record_id(params)))
        return false;
    return !planlatch_text_is(method, "draft.saved") ||
           json_integer_value(json_object_get(params, "version")) > open->draft->version;
}

void open_plan_follow(struct open_plan *open, const json_t *notification) {
    if (may_concern(open, notification))
        reload(open);
    open_plan_update_input(open);
}

bool open_plan_is_pending(const struct open_plan *open) {
    return open->plan.state == PLANLATCH_STATE_PENDING && !open->is_deleted;
}

struct planlatch_text open_plan_edited_text(const struct open_plan *open) {
    if (open->displaced_shown)
        return planlatch_text_of_json(open->displaced_shown);
    return open->plan.edited_plan.data ? open->plan.edited_plan : draft_edit(open->draft);
}

bool open_plan_has_view(const struct open_plan *open, enum plan_view view) {
    if (view == VIEW_CHANGES)
        return open->baseline.record != NULL;
    return view != VIEW_EDIT || open_plan_edited_text(open).data;
}

void open_plan_show_view(struct open_plan *open, enum plan_view view) {
    open->view = view;
    json_decref(TAKE(open->displaced_shown));
    json_decref(TAKE(open->laid_out_draft));
}

void open_plan_note_edit_known(struct open_plan *open) {
    json_decref(open->known_edit);
    open->known_edit = planlatch_text_encode(draft_edit(open->draft));
}

void open_plan_set_edit(struct open_plan *open, struct planlatch_text text) {
    bool is_edit = !planlatch_text_is_blank(text) &&
                   !planlatch_text_equal(text, open->plan.request.plan_content);
    draft_set_text(open->draft, "editedPlan", is_edit ? text : planlatch_text_of(""));
    open_plan_note_edit_known(open);
    open_plan_show_view(open, is_edit ? VIEW_EDIT : VIEW_RENDERED);
}

void open_plan_take_late_edit(struct open_plan *open) {
    if (!open->late_edit.path)
        return;
    struct planlatch_text edit = draft_edit(open->draft);
    bool editor_has_it = planlatch_text_equal(edit, file_text(&open->late_edit.contents));
    /* A failure may be an editor that is replacing the file, so it looks again next time. */
    if (editor_reread(&open->late_edit, NULL) != EDIT_CHANGED)
        return;
    if (edit.data && !editor_has_it)
        draft_keep_saved_edit(open->draft);
    open_plan_set_edit(open, file_text(&open->late_edit.contents));
}

void open_plan_start_feedback(struct open_plan *open) {
    input_open(&open->context->input, INPUT_FEEDBACK, alloc_format("Feedback for the agent"),
               fields_peek(open->draft->body, "feedback"));
}

void open_plan_update_input(struct open_plan *open) {
    struct input *input = &open->context->input;
    struct planlatch_text feedback = fields_peek(open->draft->body, "feedback");
    feedback = feedback.data ? feedback : planlatch_text_of("");
    if (input->purpose == INPUT_FEEDBACK &&
        !planlatch_text_equal(feedback, buffer_text(&input->text)))
        input_merge(input, feedback);
}

const json_t *open_plan_newer(const struct open_plan *open) {
    if (open_plan_is_pending(open))
        return NULL;
    const char *id;
    const json_t *record;
    json_object_foreach (open->context->feed.pending, id, record)
        if (kind_of(record) == KIND_PLAN && record_is_same_session(record, open->record))
            return record;
    return NULL;
}

bool open_plan_selection(const struct open_plan *open, int *first, int *last) {
    size_t at = open->cursor;
    /* A selection may end on a blank row or a comment. */
    while (open->anchor_line && at && !layout_row(&open->layout, at).line)
        at--;
    if (at >= open->layout.count)
        return false;
    *first = *last = layout_row(&open->layout, at).line;
    if (open->anchor_line && (!*first || open->anchor_line < *first))
        *first = open->anchor_line;
    if (open->anchor_line > *last)
        *last = open->anchor_line;
    return *first != 0;
}
