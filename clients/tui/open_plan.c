#include "open_plan.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

static json_t *fetch(struct app *app, const char *request_id, struct planlatch_plan *plan,
                     struct planlatch_error *error) {
    json_auto_t *record =
        feed_call(&app->feed, "plan.get", json_pack("{ss}", "requestId", request_id), error);
    return record && planlatch_plan_decode(plan, record, error) ? json_incref(record) : NULL;
}

void open_plan_open(struct app *app, const char *request_id) {
    struct planlatch_error error;
    struct open_plan *open = alloc_zeroed(1, sizeof *open);
    open->record = fetch(app, request_id, &open->plan, &error);
    if (!open->record) {
        app_notice(app, TONE_BAD, error.message);
        free(open);
        return;
    }
    open_plan_close(app);
    app->open = open;
    open->draft = drafts_get(&app->drafts, &app->feed, open->plan.request.request_id.data);
    const char *previous_id = open->plan.previous_request_id.data;
    open->previous_record = previous_id ? fetch(app, previous_id, &open->previous, NULL) : NULL;
    if (open->previous_record)
        open->previous_draft = drafts_get(&app->drafts, &app->feed, previous_id);
    if (open_plan_has_view(open, VIEW_EDIT))
        open->view = VIEW_EDIT;
}

void open_plan_close(struct app *app) {
    AUTO_FREE struct open_plan *open = TAKE(app->open);
    if (!open)
        return;
    json_decref(open->record);
    json_decref(open->previous_record);
    json_decref(open->document);
    json_decref(open->before_deleting);
    json_decref(open->laid_out_draft);
    json_decref(open->laid_out_body);
    layout_deinit(&open->layout);
    free(open->search);
}

/* An id names one text for ever, so only the state can differ. */
static void reload(struct app *app) {
    struct open_plan *open = app->open;
    struct planlatch_plan plan;
    json_t *record = fetch(app, open->draft->request_id, &plan, NULL);
    if (!record ||
        !planlatch_text_equal(plan.request.plan_content, open->plan.request.plan_content)) {
        json_decref(record);
        return;
    }
    json_decref(open->record);
    open->record = record;
    open->plan = plan;
    open->answering.open &= open_plan_is_pending(open);
    json_decref(TAKE(open->laid_out_draft));
}

void open_plan_follow(struct app *app, const json_t *notification) {
    struct open_plan *open = app->open;
    const json_t *params = json_object_get(notification, "params");
    if (!app->feed.online ||
        (notification &&
         !planlatch_text_equal(fields_peek(params, "requestId"), open->plan.request.request_id)))
        return;
    if (!planlatch_text_is(fields_peek(notification, "method"), "draft.saved"))
        reload(app);
    if (notification &&
        json_integer_value(json_object_get(params, "version")) <= open->draft->version)
        return;
    json_int_t version = open->draft->version;
    draft_refresh(open->draft, &app->feed);
    /* Another UI changed the draft, so the panel no longer says what would be sent. */
    if (version != open->draft->version && open->answering.open) {
        open->answering.open = false;
        app_notice(app, TONE_WARNING, "The draft was just changed in another window.");
    }
}

bool open_plan_is_pending(const struct open_plan *open) {
    return open->plan.state == PLANLATCH_STATE_PENDING;
}

struct planlatch_text open_plan_edited_text(const struct open_plan *open) {
    return open->plan.edited_plan.data ? open->plan.edited_plan
                                       : fields_peek(open->draft->body, "editedPlan");
}

bool open_plan_has_view(const struct open_plan *open, enum plan_view view) {
    return view == VIEW_CHANGES ? open->previous_record != NULL
                                : view != VIEW_EDIT || open_plan_edited_text(open).data;
}

void open_plan_show_view(struct open_plan *open, enum plan_view view) {
    open->view = view;
    json_decref(TAKE(open->laid_out_draft));
}

const json_t *open_plan_newer(const struct app *app) {
    const json_t *ours = app->open->record, *record;
    const char *id;
    if (open_plan_is_pending(app->open) || !json_object_get(ours, "sessionId"))
        return NULL;
    json_object_foreach (app->feed.pending, id, record)
        if (planlatch_text_equal(fields_peek(record, "sessionId"),
                                 fields_peek(ours, "sessionId")) &&
            planlatch_text_equal(fields_peek(record, "agent"), fields_peek(ours, "agent")) &&
            planlatch_text_equal(fields_peek(record, "via"), fields_peek(ours, "via")))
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
