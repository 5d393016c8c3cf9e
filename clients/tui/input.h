/* The box in which text is typed. */
#pragma once

#include "clients/view/terminal/layout.h"

enum input_purpose {
    INPUT_NONE,
    INPUT_SEARCH,
    INPUT_COMMENT,
    INPUT_FIELD, /* of a draft */
};

struct input {
    enum input_purpose purpose;
    char *title;
    struct buffer text;
    size_t cursor;
    bool has_new_paste; /* which its draft has not taken yet */
};

/* Takes over the title. */
void input_open(struct input *input, enum input_purpose purpose, char *title,
                struct planlatch_text text);
void input_set(struct input *input, struct planlatch_text text);

/* Takes the text as another window has changed it. The cursor stays among the same words. */
void input_merge(struct input *input, struct planlatch_text text);
void input_close(struct input *input);

/* Edits or moves. Enter, Escape and the editor key are the caller's. */
void input_press(struct input *input, int key);

/* A pasted character is text, even one that would edit. */
void input_paste(struct input *input, int key);

/* Draws it above `bottom`, and gives the row where it starts. */
int input_draw(const struct input *input, int bottom);
