/* What a turn adds to the panel: views of its message, its work and its plan. Each view is a
 * panel_kind of its own, and they take turns in one panel. */
#pragma once

#include "clients/tui/panel/panel.h"
#include "diff_map.h"

enum turn_view {
    TURN_MESSAGE,
    TURN_FILES,
    TURN_DIFF,
    TURN_LAST_DIFF,
    TURN_PLAN,
    TURN_OUTGOING, /* the whole of a reply that has comments; it has no tab */
    TURN_VIEW_COUNT
};

struct turn_panel {
    struct panel panel;
    bool was_pending, must_show_end;
    json_t *document;   /* of the message, once it has been laid out */
    size_t message_end; /* its last row */

    enum turn_view view, view_before_outgoing;
    struct {
        size_t cursor, top;
    } left_at[TURN_VIEW_COUNT];

    json_t *work;             /* as work.get gave it; NULL for none */
    struct diff_map diffs[2]; /* of the task, and of the last turn */
    json_t *earlier_comments; /* as work_view_earlier_comments gives them */

    json_t *plan, *plan_document; /* the record of the approved plan; NULL for none */
    struct layout aside;          /* that plan, in the list's place */
    size_t aside_top;

    json_t *outgoing;      /* the answer, as the agent would get it */
    json_t *outgoing_from; /* all that went into that */
};

static inline struct turn_panel *turn_of(const struct panel *panel) {
    return (struct turn_panel *)panel;
}

/* views.c */
void turn_read_work(struct turn_panel *open);
void turn_show_view(struct turn_panel *open, enum turn_view view);
bool turn_view_request(struct panel *panel, struct request request);

/* Flips the mark of a file of the work, which may be NULL. True if it is now read. */
bool turn_flip_read(struct panel *panel, const json_t *file);

/* The rest fill in the views' kinds. */

/* turn.c */
void turn_take_record(struct panel *panel);
void turn_poll(struct panel *panel);
bool turn_request(struct panel *panel, struct request request);
void turn_fill_foot(const struct panel *panel, struct foot *foot);
enum panel_next turn_send(struct panel *panel);
const char *turn_key_hints(const struct panel *panel);

/* approved_plan.c */
void turn_fill_plan(struct panel *panel);
bool turn_draw_plan_aside(struct panel *panel, int bottom);
void turn_scroll_aside(struct turn_panel *open, int direction);

/* diff_layout.c */
void turn_fill_diff(struct panel *panel);

/* diff_review.c. The first gives NULL in a view that is no diff. */
struct diff_map *turn_open_diff(const struct panel *panel);
void turn_diff_go_to(struct panel *panel, struct diff_place place, size_t rows_above);

/* Lays out other rows if the cursor has come near the edge of those that there are. */
void turn_diff_follow_cursor(struct panel *panel);
struct diff_place turn_diff_cursor(const struct panel *panel);
bool turn_diff_request(struct panel *panel, struct request request);
bool turn_diff_find(struct panel *panel, int direction, bool from_here);
json_t *turn_diff_add_comment(struct panel *panel);
