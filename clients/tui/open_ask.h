/* The question or permission prompt that is being read. It stays the same item until the person
 * opens another, and a key that answers counts only once what it would send has been on the screen.
 */
#pragma once

#include "context.h"

/* What Enter would do. */
enum ask_intent {
    ASK_READING,
    ASK_ACCEPTING, /* allow, or answer */
    ASK_REFUSING,
};

#define ASK_NO_CURSOR SIZE_MAX

struct row_span {
    size_t first, end;
};

struct open_ask {
    struct context *context;
    json_t *record;
    bool is_deleted;
    json_t *form;  /* of ask_form.h */
    json_t *picks; /* with the `feedback` that a refusal would have */
    enum ask_intent intent;
    size_t part;      /* that the keys are for */
    size_t cursor;    /* among its choices */
    int64_t ready_at; /* until then, a key may have been meant for another item */

    struct layout layout;
    bool is_laid_out;
    struct row_span focus; /* the rows of the choice or the part that was last moved to */
    bool must_show_focus;
    size_t top;
    int page;
    bool is_on_screen; /* with this intent and these picks */
    bool end_was_seen;
};

/* NULL, with a notice, if the item cannot be had. */
struct open_ask *open_ask_new(struct context *context, const json_t *listed, int64_t ready_at);
void open_ask_free(struct open_ask *open);

/* `notification` is NULL when the daemon has come or gone. */
void open_ask_follow(struct open_ask *open, const json_t *notification);

bool open_ask_is_pending(const struct open_ask *open);
bool open_ask_is_question(const struct open_ask *open);

/* The form's part, and what is picked in it. */
const json_t *open_ask_part(const struct open_ask *open, size_t part);
const json_t *open_ask_pick(const struct open_ask *open, size_t part);

/* Call it after any change to what is shown. */
void open_ask_changed(struct open_ask *open);

/* Sends the answer that `intent` stands for. Either way, a notice says what came of it. */
bool open_ask_send(struct open_ask *open);

/* open_ask_keys.c */
enum open_ask_next {
    OPEN_ASK_STAY,
    OPEN_ASK_CLOSE,
    OPEN_ASK_DONE, /* it has left the inbox from here */
};

enum open_ask_next open_ask_press(struct open_ask *open, int key);

/* After each key in the input box. */
void open_ask_take_input(struct open_ask *open);

/* open_ask_draw.c */
void open_ask_draw(struct open_ask *open, int bottom);
const char *open_ask_key_hints(const struct open_ask *open);
