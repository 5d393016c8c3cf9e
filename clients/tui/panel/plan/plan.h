/* What a plan adds to the panel: views, comments, an edit and earlier revisions. */
#pragma once

#include "clients/tui/panel/panel.h"
#include "clients/view/baseline.h"

enum plan_view {
    VIEW_RENDERED,
    VIEW_SOURCE,
    VIEW_CHANGES,
    VIEW_EDIT,
    VIEW_COUNT
};

struct plan_panel {
    struct panel panel;
    struct planlatch_text text, approved_edit; /* of the record; the edit may be absent */
    enum plan_view view;
    json_t *document;
    json_t *sent; /* keeps alive the comments that rows point to */

    bool has_read_previous;
    struct baseline baseline;
    json_t *previous; /* the record of the revision before; NULL for none */
    struct draft *previous_draft;

    json_t *known_edit;      /* the last edit that the person made here or was shown, or NULL */
    json_t *displaced_shown; /* a displaced edit that VIEW_EDIT shows in place of the draft's */
    struct edit late_edit;   /* the file of an editor that may still be open */
};

static inline struct plan_panel *plan_of(const struct panel *panel) {
    return (struct plan_panel *)panel;
}

/* plan.c */
bool plan_has_view(const struct plan_panel *open, enum plan_view view);
void plan_show_view(struct plan_panel *open, enum plan_view view);

/* What VIEW_EDIT shows: a displaced edit, the one that was approved, or the draft's. May be absent.
 */
struct planlatch_text plan_edited_text(const struct plan_panel *open);

/* True if the draft's edit is news to the person. */
bool plan_note_edit_known(struct plan_panel *open);

/* The rest fill in panel_of_plan. */

/* review.c */
json_t *plan_add_comment(struct panel *panel);
bool plan_request(struct panel *panel, struct request request);
void plan_take_late_edit(struct panel *panel);
bool plan_show_text_to_approve(struct panel *panel);

/* layout.c */
void plan_fill(struct panel *panel);
void plan_add_banners(const struct panel *panel, struct layout *banners);
void plan_add_views(const struct panel *panel, struct styled *bar);
