#include "plan.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "clients/view/form/moved_comments.h"
#include "clients/view/markdown/document.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

static void add_changes(struct plan_panel *open, const json_t *comments) {
    AUTO_FREE char *name = baseline_name(&open->baseline);
    layout_add_text(&open->panel.layout, TONE_FAINT, "Since ", TONE_FAINT, planlatch_text_of(name));
    layout_add_changes(&open->panel.layout, &open->baseline, record_plan_text(open->panel.record),
                       comments);
}

/* Numbered by the agent's text, since that is what comments are on. */
static void add_edit(struct plan_panel *open) {
    AUTO_DIFF struct diff diff = diff_of(open->text, plan_edited_text(open));
    layout_add_diff(&open->panel.layout, &diff, DIFF_WHOLE, NULL, NULL);
}

static void add_plan(struct plan_panel *open) {
    struct planlatch_text text = record_plan_text(open->panel.record);
    struct planlatch_text title = fields_peek(open->panel.record, "summary");
    /* An agent's own summary can say more than its plan, and the header has room for one line. */
    if (!text.length || !memmem(text.data, text.length, title.data, title.length)) {
        layout_add_text(&open->panel.layout, TONE_PLAIN, "", LOOK_ITALIC, title);
        layout_add_row(&open->panel.layout, 0);
    }
    if (open->view == VIEW_SOURCE) {
        layout_add_source(&open->panel.layout, text);
        return;
    }
    if (!open->document)
        open->document = document_of(text);
    layout_add_document(&open->panel.layout, open->document);
}

void plan_fill(struct panel *panel) {
    struct plan_panel *open = plan_of(panel);
    if (!plan_has_view(open, open->view))
        open->view = VIEW_RENDERED;
    /* Comments are made on the agent's lines, which only the edit's view has once an edit is
     * approved. */
    bool has_agents_lines = open->view == VIEW_EDIT || !open->approved_edit.data;
    json_t *comments = has_agents_lines ? draft_comments(panel->draft) : NULL;
    json_decref(open->sent);
    open->sent =
        has_agents_lines ? form_draft_sent(panel->record) : draft_sent_on_final_text(panel->record);
    const json_t *sent = json_object_get(open->sent, "comments");
    json_auto_t *unfolded = json_array();
    json_array_extend(unfolded, comments);
    json_array_extend(unfolded, (json_t *)sent);
    panel_add_words(panel, TONE_WARNING, "Your feedback",
                    draft_field(panel->draft, DRAFT_FEEDBACK));
    panel_add_words(panel, TONE_ACCENT, "Feedback that was sent",
                    fields_peek(open->sent, "feedback"));
    if (open->view == VIEW_CHANGES)
        add_changes(open, unfolded);
    else if (open->view == VIEW_EDIT)
        add_edit(open);
    else
        add_plan(open);
    layout_insert_comments(&panel->layout, sent, false, "Sent");
    layout_insert_comments(&panel->layout, comments, false, "Your comment");
}

void plan_add_views(const struct panel *panel, struct styled *bar) {
    const struct plan_panel *open = plan_of(panel);
    const char *names[VIEW_COUNT] = {" 1 Plan ", " 2 Source ", " 3 Changes ",
                                     open->displaced_shown ? " Displaced edit " : " 4 Your edit "};
    for (enum plan_view view = 0; view < VIEW_COUNT; view++)
        if (plan_has_view(open, view))
            styled_add(bar, view == open->view ? TONE_ACCENT | LOOK_REVERSE : TONE_PLAIN,
                       names[view]);
}

static void add_displaced_banner(struct layout *banners, const struct plan_panel *open) {
    size_t count = json_array_size(open->panel.draft->displaced);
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

void plan_add_banners(const struct panel *panel, struct layout *banners) {
    const struct plan_panel *open = plan_of(panel);
    if (panel_is_pending(panel)) {
        heading_add_notice(banners, panel->record);
        if (draft_edit(panel->draft).data && !open->displaced_shown)
            heading_add_banner(banners, TONE_WARNING,
                               "You have edited this plan. Approving sends your text.");
        if (open->previous_draft && draft_has_words(open->previous_draft))
            heading_add_banner(banners, TONE_WARNING,
                               "You left a draft on the last revision: p carries it over.");
    }
    add_displaced_banner(banners, open);
}
