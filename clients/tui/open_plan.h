/* The plan that is being read. It stays the same text until the person opens another, whatever
 * happens in the inbox, and an answer can go to no other. */
#pragma once

#include "clients/view/baseline.h"
#include "clients/view/form.h"
#include "context.h"

enum plan_view {
    VIEW_RENDERED,
    VIEW_SOURCE,
    VIEW_CHANGES,
    VIEW_EDIT,
    VIEW_COUNT
};

enum answer_kind {
    ANSWER_APPROVAL,
    ANSWER_REJECTION,
};

/* The state of the answer panel. */
struct answering {
    bool open, on_screen;
    enum answer_kind kind;
    struct form_selection selection;
    json_t *draft; /* a copy of what it would send */
};

struct open_plan {
    struct context *context;
    json_t *record, *previous_record;
    struct planlatch_plan plan, previous; /* `previous` only if there is its record */
    bool is_deleted;                      /* and its id may name another plan by now */
    struct baseline baseline;
    struct form form;
    json_t *document;

    struct draft *draft, *previous_draft;
    json_t *deleted;         /* the part of the draft that has just been, for undo */
    json_t *known_edit;      /* the last edit that the person made here or was shown, or NULL */
    json_t *displaced_shown; /* a displaced edit that VIEW_EDIT shows in place of the draft's */
    struct edit late_edit;   /* the file of an editor that may still be open */

    enum plan_view view;
    int gutter_width;
    struct layout layout;
    json_t *laid_out_draft; /* a copy of what `layout` shows; NULL to lay it out again */
    json_t *laid_out_body;  /* keeps alive the comments that its rows point to */
    json_t *sent_remarks;   /* and those that were sent */
    size_t cursor, top;
    int anchor_line; /* where a selection began, or 0 */
    int page;
    char *search;
    struct answering answering;
};

/* NULL, with a notice, if the plan cannot be had. */
struct open_plan *open_plan_new(struct context *context, const char *request_id);
void open_plan_free(struct open_plan *open);

/* `notification` is NULL when the daemon has come or gone. */
void open_plan_follow(struct open_plan *open, const json_t *notification);
bool open_plan_is_pending(const struct open_plan *open);
bool open_plan_has_view(const struct open_plan *open, enum plan_view view);
void open_plan_show_view(struct open_plan *open, enum plan_view view);

/* What VIEW_EDIT shows: a displaced edit, the one that was approved, or the draft's. May be absent.
 */
struct planlatch_text open_plan_edited_text(const struct open_plan *open);

/* Makes a text the draft's edit, and shows it. A blank one, or the agent's own, means no edit. */
void open_plan_set_edit(struct open_plan *open, struct planlatch_text text);
void open_plan_note_edit_known(struct open_plan *open);

/* Takes what an editor has saved since its command returned. */
void open_plan_take_late_edit(struct open_plan *open);

void open_plan_start_feedback(struct open_plan *open);

/* After the draft may have taken in another window's feedback, which typing must not write over. */
void open_plan_update_input(struct open_plan *open);

/* The pending plan that has taken this one's place, if any. */
const json_t *open_plan_newer(const struct open_plan *open);

/* The lines that a comment would be on. False on a row that shows none. */
bool open_plan_selection(const struct open_plan *open, int *first, int *last);
