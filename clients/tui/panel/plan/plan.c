#include "plan.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

/* Also keeps the record of the revision before, which the search for a baseline reads. */
static json_t *get_for_baseline(void *plan_panel, const char *method, const char *id) {
    struct plan_panel *open = plan_panel;
    struct planlatch_error error;
    json_t *result =
        context_read_new(open->panel.context, method, json_pack("{ss}", "requestId", id), &error);
    if (!result && error.code != PLANLATCH_ERROR_NOT_FOUND) {
        open->has_read_previous = false;
        AUTO_FREE char *text = alloc_format("The last revision cannot be read: %s", error.message);
        context_notice(open->panel.context, TONE_BAD, text);
    }
    if (!open->previous && record_state(result) && record_follows(open->panel.record, result))
        open->previous = json_incref(result);
    return result;
}

static void read_previous(struct plan_panel *open) {
    struct context *context = open->panel.context;
    context_save_drafts(context);
    open->has_read_previous = true;
    baseline_deinit(&open->baseline);
    open->baseline = baseline_find(open->panel.record, get_for_baseline, open);
    if (open->previous)
        open->previous_draft = drafts_get(&context->drafts, &context->feed, open->previous);
}

static void start_reading(struct plan_panel *open) {
    open->panel.number_width = snprintf(NULL, 0, "%3d", text_line_count(open->text));
    if (open->baseline.was_read && panel_is_pending(&open->panel))
        open->view = VIEW_CHANGES;
    if (plan_has_view(open, VIEW_EDIT))
        open->view = VIEW_EDIT;
    plan_note_edit_known(open);
}

static void take_record(struct panel *panel) {
    struct plan_panel *open = plan_of(panel);
    open->text = fields_peek(panel->record, "planContent");
    open->approved_edit = fields_peek(panel->record, "editedPlan");
    if (open->approved_edit.data)
        json_decref(TAKE(open->document));
    if (!open->has_read_previous)
        read_previous(open);
    if (!panel->number_width)
        start_reading(open);
}

static void deinit(struct panel *panel) {
    struct plan_panel *open = plan_of(panel);
    json_decref(open->document);
    json_decref(open->sent);
    baseline_deinit(&open->baseline);
    json_decref(open->previous);
    json_decref(open->known_edit);
    json_decref(open->displaced_shown);
    edit_deinit(&open->late_edit);
}

struct planlatch_text plan_edited_text(const struct plan_panel *open) {
    if (open->displaced_shown)
        return planlatch_text_of_json(open->displaced_shown);
    return open->approved_edit.data ? open->approved_edit : draft_edit(open->panel.draft);
}

bool plan_has_view(const struct plan_panel *open, enum plan_view view) {
    if (view == VIEW_CHANGES)
        return open->baseline.record != NULL;
    return view != VIEW_EDIT || plan_edited_text(open).data;
}

void plan_show_view(struct plan_panel *open, enum plan_view view) {
    open->view = view;
    json_decref(TAKE(open->displaced_shown));
    panel_changed(&open->panel);
}

bool plan_note_edit_known(struct plan_panel *open) {
    json_auto_t *known = open->known_edit;
    open->known_edit = planlatch_text_encode(draft_edit(open->panel.draft));
    return !planlatch_text_equal(draft_edit(open->panel.draft), planlatch_text_of_json(known));
}

static const char *key_hints(const struct panel *panel) {
    if (panel->intent)
        return panel->intent == INTENT_ACCEPT ? "Enter approve|j/k action|f notes|Esc cancel"
                                              : "Enter reject|f feedback|Esc cancel";
    if (panel->anchor_line)
        return SELECTION_KEY_HINTS;
    if (plan_of(panel)->displaced_shown)
        return "W make it your edit|w next|X delete all displaced edits|Esc back";
    if (!panel_is_pending(panel))
        return "j/k move|Tab view|/ find|y copy draft|t tmux pane|q back|? help";
#define LAST_HINTS "t pane|q back|v select|Tab view|/ find|? help"
    return fields_is_true(panel->record, "canEdit")
               ? "a approve|r reject|c comment|f feedback|e edit|" LAST_HINTS
               : "a approve|r reject|c comment|f feedback|" LAST_HINTS;
}

const struct panel_kind panel_of_plan = {
    .size = sizeof(struct plan_panel),
    .scope = IN_PLAN,
    .answer_scope = IN_PLAN_FORM,
    .take_record = take_record,
    .deinit = deinit,
    .poll = plan_take_late_edit,
    .request = plan_request,
    .prepare = plan_show_text_to_approve,
    .add_comment = plan_add_comment,
    .fill = plan_fill,
    .add_banners = plan_add_banners,
    .add_title = plan_add_views,
    .key_hints = key_hints,
};
