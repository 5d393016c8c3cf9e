/* The terminal. Only this file knows curses. */
#pragma once

#include "clients/view/terminal/layout.h"

/* A key is a Unicode character, or one of these. */
enum {
    PRESS_NONE = -1,
    PRESS_UP = -2,
    PRESS_DOWN = -3,
    PRESS_LEFT = -4,
    PRESS_RIGHT = -5,
    PRESS_PAGE_UP = -6,
    PRESS_PAGE_DOWN = -7,
    PRESS_HOME = -8,
    PRESS_END = -9,
    PRESS_DELETE = -10,
    PRESS_BACK_TAB = -11,
    PRESS_ENTER = '\r',
    PRESS_BACKSPACE = 127,
};

#define PRESS_CONTROL(letter) ((letter)&0x1F)

bool screen_open(void);
void screen_close(void);

/* Around a program that needs the terminal. Neither side gets the keys that were typed for the
 * other. */
void screen_suspend(void);
void screen_resume(void);

/* After SIGWINCH. */
void screen_resize(void);

/* On a wide screen the list is beside the item. All columns count from the pane that is in use. */
enum pane_side {
    PANE_WHOLE,
    PANE_LIST,
    PANE_ITEM, /* on a narrow screen, the whole */
};

bool screen_is_wide(void);
void screen_use(enum pane_side side);

/* The line between the two panes. */
void screen_put_divider(int bottom);

/* tmux flags a window whose bell has rung. */
void screen_ring(void);
void screen_set_title(size_t waiting, size_t finished);

int screen_rows(void);
int screen_columns(void);

/* Never waits. *pasted says that the key is part of a paste, and so is no command. */
int screen_next_key(bool *pasted);

void screen_clear(void);
void screen_show(void);

/* These clip at the right edge. `extra_look` is added to every character. */
void screen_put(int row, int column, const struct styled *text, int extra_look);
void screen_put_row(int row, int column, const struct layout *layout, size_t index, int look);
void screen_put_text(int row, int column, int look, const char *text);

/* A line across the screen, with a title in it, which may be NULL. */
void screen_put_rule(int row, const struct styled *title);

/* Asks the terminal to put text on the clipboard. */
void screen_copy(struct planlatch_text text);

/* Moves *top as little as shows the cursor. */
void screen_scroll_to(size_t cursor, size_t count, int height, size_t *top);
