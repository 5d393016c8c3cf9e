/* The plan that is being read. It stays the same text until the person opens another, whatever
 * happens in the inbox, and an answer can go to no other. */
#pragma once

#include "app.h"

enum plan_view {
    VIEW_RENDERED,
    VIEW_SOURCE,
    VIEW_CHANGES,
    VIEW_EDIT,
    VIEW_COUNT
};

/* The panel that an answer has to pass. Its key is not the one that opens it, and it takes none
 * until it has been drawn, so a held or doubled key answers nothing. */
struct answering {
    bool open, drawn, approves;
    size_t action; /* among those offered */
    bool auto_approves_edits, defers;
};

struct open_plan {
    json_t *record, *previous_record;
    struct planlatch_plan plan, previous; /* `previous` only if there is its record */
    struct draft *draft, *previous_draft;
    json_t *document;
    json_t *before_deleting; /* the draft, for undo */

    enum plan_view view;
    struct layout layout;
    json_t *laid_out_draft; /* a copy of what `layout` shows; NULL to lay it out again */
    json_t *laid_out_body;  /* keeps alive the comments that its rows point to */
    size_t cursor, top;
    int anchor_line; /* where a selection began, or 0 */
    int page;
    char *search;
    struct answering answering;
};

void open_plan_open(struct app *app, const char *request_id);
void open_plan_close(struct app *app);
void open_plan_follow(struct app *app, const json_t *notification);
bool open_plan_is_pending(const struct open_plan *open);
bool open_plan_has_view(const struct open_plan *open, enum plan_view view);
void open_plan_show_view(struct open_plan *open, enum plan_view view);

/* The person's own text of the plan: in the draft, or as it was approved. May be absent. */
struct planlatch_text open_plan_edited_text(const struct open_plan *open);

/* The pending plan that has taken this one's place, if any. */
const json_t *open_plan_newer(const struct app *app);

/* The lines that a comment would be on. False on a row that shows none. */
bool open_plan_selection(const struct open_plan *open, int *first, int *last);

/* open_plan_layout.c: brings `layout` up to date, keeping the cursor on its line. */
void open_plan_lay_out(struct open_plan *open);
int open_plan_gutter_width(const struct open_plan *open);

/* open_plan_keys.c */
void open_plan_press(struct app *app, int key);
void open_plan_start_feedback(struct app *app);
void open_plan_take_input(struct app *app, bool closes);

/* open_plan_draw.c */
void open_plan_draw(struct app *app, int bottom);
const char *open_plan_key_hints(const struct open_plan *open);

/* answering.c */
void answering_open(struct open_plan *open, bool approves);
void answering_press(struct app *app, int key);
/* Draws it between two rows, at the lower one, and gives the row where it starts. */
int answering_draw(struct open_plan *open, int highest, int bottom);
