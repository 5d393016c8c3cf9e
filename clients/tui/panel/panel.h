/* The item that is being read, of any kind. It stays the same text until the person opens another,
 * whatever happens in the inbox, and an answer can go to no other. All that is picked and typed is
 * in its draft. An answer is begun with one key and sent with another.
 *
 * The panel also shows a session, several items at once, and the form that starts an agent, so that
 * these are begun, shown and sent in the same way. */
#pragma once

#include "clients/tui/context.h"
#include "clients/tui/keys/table.h"
#include "clients/view/form/form.h"

/* The answer that has been begun. */
enum intent {
    INTENT_NONE,
    INTENT_ACCEPT, /* approve, allow or answer */
    INTENT_REFUSE,
};

#define NO_CHOICE SIZE_MAX

/* The part and the choice of the form that the keys are for. */
struct focus {
    size_t part, choice;
    bool must_show;
};

struct panel {
    const struct panel_kind *kind;
    const struct form_kind *form;
    struct context *context;
    json_t *record;
    bool is_deleted; /* and its id may name another item by now */
    struct draft *draft;
    int field;            /* of the draft, while the input box is open for one */
    bool needs_words;     /* the answer is cancelled if that box is left blank */
    bool follows_session; /* whose next turn then takes this one's place by itself */

    enum intent intent;
    struct focus focus;
    json_t *intended_draft; /* a copy of the draft, as this window last left it */
    json_t *choice_before;  /* the draft's, when the answer was begun */
    bool form_is_hidden;    /* it did not fit in the last frame */

    struct layout layout;
    json_t *laid_out_draft; /* a copy of what `layout` shows; NULL to lay it out again */
    json_t *laid_out_body;  /* keeps alive the comments that its rows point to */
    int number_width;       /* of line numbers; 0 for none */
    bool has_later_rows;    /* than those in `layout`, so that their number is not known */
    size_t cursor, top;
    int anchor_line; /* where a selection began, or 0 */
    int page;
    bool end_was_seen;
    size_t rows_seen; /* from the first on, with none skipped */
    char *search;
    json_t *deleted; /* the part of the draft that last was, for undo */
};

enum panel_next {
    PANEL_STAY,
    PANEL_CLOSE,
    PANEL_ANSWERED,
    PANEL_SENT_BACK, /* with feedback, so a revision will follow */
    PANEL_OPEN_NEWER,
};

/* What a panel's record is. */
enum panel_about {
    ABOUT_ITEM,
    ABOUT_SESSION,
    ABOUT_NO_RECORD, /* of the daemon's, so it has no heading either */
};

/* Stands under the rows. One with no title is left out. */
struct foot {
    struct styled title;
    struct layout rows;
};

/* How a kind's own text is shown. Its form is the same code for all. */
struct panel_kind {
    size_t size; /* of its own struct, which starts with a panel */
    enum panel_about about;
    int scope, answer_scope;
    bool has_fixed_rows;  /* they depend on neither the draft nor the intent */
    bool has_line_cursor; /* as with line numbers, though the rows bring their own, or none */
    /* Fills the empty layout, and may move the cursor. */
    void (*fill)(struct panel *panel);
    void (*add_title)(const struct panel *panel, struct styled *title);
    const char *(*key_hints)(const struct panel *panel);

    /* The rest may be NULL. */

    /* After the record has been fetched, the first time too. */
    void (*take_record)(struct panel *panel);
    void (*deinit)(struct panel *panel);
    /* Before each frame. */
    void (*poll)(struct panel *panel);
    /* False leaves the request to the panel. */
    bool (*request)(struct panel *panel, struct request request);
    /* Before an acceptance is begun. False, with a notice, if it cannot be. */
    bool (*prepare)(struct panel *panel);
    /* Adds a comment on the selection to the draft, and borrows it. Or NULL, with a notice. */
    json_t *(*add_comment)(struct panel *panel);
    /* In place of a search among the rows. It moves to the next match, or gives false. */
    bool (*find)(struct panel *panel, int direction, bool from_here);
    /* On a wide screen, in the list's place. False leaves that to the list. */
    bool (*draw_aside)(struct panel *panel, int bottom);
    void (*add_banners)(const struct panel *panel, struct layout *banners);
    /* In place of the form under the rows. It must say all that Enter would send. */
    void (*fill_foot)(const struct panel *panel, struct foot *foot);
    /* In place of panel_send_answer. */
    enum panel_next (*send)(struct panel *panel);
};

extern const struct panel_kind panel_of_plan, panel_of_question, panel_of_permission, panel_of_turn;

/* NULL, with a notice, if the item cannot be had, or is not the `listed` one. That may be NULL. */
struct panel *panel_new(struct context *context, const char *id, const json_t *listed);

/* The last two may also give NULL, with a notice. The second takes an array of listed items, and
 * the third a record whose agent and folder are picked at first, which may be NULL. */
struct panel *panel_new_of_session(struct context *context, json_t *session);
struct panel *panel_new_of_several(struct context *context, const json_t *listed);
struct panel *panel_new_to_start(struct context *context, const json_t *like);
void panel_free(struct panel *panel);

/* `notification` is NULL when the daemon has come or gone. */
void panel_follow(struct panel *panel, const json_t *notification);

/* After the draft may have taken in another window's changes. Typing must not write over those,
 * and an answer that was begun without them is cancelled. */
void panel_take_draft(struct panel *panel);

int panel_scopes(const struct panel *panel);
enum panel_next panel_request(struct panel *panel, struct request request);

/* Any request but a movement is ignored. */
void panel_scroll(struct panel *panel, struct request request);

/* After each key in the input box. */
void panel_take_input(struct panel *panel, bool ends);

/* What the guard's subject has besides the record's names. NULL if the form is hidden. */
json_t *panel_subject(const struct panel *panel);

bool panel_is_pending(const struct panel *panel);

/* The pending revision that has taken a plan's place, if any. After a turn, and for a session,
 * whatever that session asks now. */
const json_t *panel_newer(const struct panel *panel);

/* The rest is for the kinds. */

/* For a kind that is about no item. Its draft is the one with that purpose, and it has no form. */
struct panel *panel_new_of_kind(struct context *context, const struct panel_kind *kind,
                                const char *purpose);

bool panel_begin(struct panel *panel, enum intent intent);
void panel_cancel_answer(struct panel *panel);
enum panel_next panel_send_answer(struct panel *panel);

/* Answers an item, and takes over `answer`. Gives the item as it is then, or NULL with a sentence
 * for the person. */
json_t *panel_call_answer(struct context *context, const json_t *record, json_t *answer,
                          struct planlatch_error *error);

void panel_type(struct panel *panel, int field, const char *title);

/* Begins an acceptance that sends the draft's feedback, and opens the box for that. */
void panel_begin_typed(struct panel *panel, const char *title, bool needs_words);
void panel_warn(struct panel *panel, const char *text);

/* After a change to what is shown, other than to the draft. */
void panel_changed(struct panel *panel);

/* Shows another kind's rows for the same record, from these. */
void panel_start_over(struct panel *panel, const struct panel_kind *kind, size_t cursor,
                      size_t top);

/* Before an answer that needs all rows read. If they were not, it goes to the rest, and says so. */
bool panel_check_all_seen(struct panel *panel);

/* comments.c has these four. */

#define SELECTION_KEY_HINTS "j/k extend|c comment on these lines|Esc cancel"

/* The lines that a comment would be on. False on a row that shows none. */
bool panel_selection(const struct panel *panel, int *first, int *last);

/* Borrows the draft's own comment under the cursor; NULL for none. */
json_t *panel_comment_at_cursor(const struct panel *panel);

/* Puts back `deleted`. */
void panel_undo(struct panel *panel);

/* False leaves the request to the rest of the panel. */
bool panel_comment_request(struct panel *panel, struct request request);

/* form.c has these four. */

/* False leaves the request to the rest of the panel. */
bool panel_form_request(struct panel *panel, struct request request);

/* The `answer` of item.answer; or NULL, once it has shown what is missing. */
json_t *panel_form_answer(struct panel *panel);

/* Adds the form to `layout`. */
void panel_form_add_parts(struct panel *panel);

/* Draws what Enter would send, between two rows and at the lower one. Gives its first row. */
int panel_form_draw(struct panel *panel, int highest, int bottom);

/* draw.c has the rest. */

/* Whether the cursor goes from line to line. If not, it scrolls. */
bool panel_has_line_cursor(const struct panel *panel);

/* Brings `layout` up to date, keeping the cursor on its line. */
void panel_lay_out(struct panel *panel);

/* A typed text under a label, unless it is blank. */
void panel_add_words(struct panel *panel, int look, const char *label, struct planlatch_text text);

/* The draft's feedback, or as much of it as a foot has room for. */
void panel_add_words_to_foot(const struct panel *panel, struct foot *foot);
void panel_draw(struct panel *panel, int bottom);
