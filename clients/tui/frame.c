#include "frame.h"

#include "proto/support/alloc.h"
#include "screen.h"

#include <string.h>

#define ROWS_MIN 12
#define ROWS_ROOMY 20
#define COLUMNS_MIN 40

/* Hints that do not fit are left out, but never the last. */
static void draw_keys(int row, const char *hints) {
    const char *last = strrchr(hints, '|') + 1;
    AUTO_STYLED struct styled bar = {0};
    for (const char *hint = hints; *hint; hint += strcspn(hint, "|"), hint += *hint == '|') {
        AUTO_FREE char *key = alloc_check(strndup(hint, strcspn(hint, " ")));
        AUTO_FREE char *what =
            alloc_check(strndup(hint + strlen(key), strcspn(hint + strlen(key), "|")));
        if (hint != last &&
            styled_width(&bar) + (int)(strlen(key) + strlen(what) + strlen(last)) + 3 >
                screen_columns())
            continue;
        styled_add(&bar, TONE_PLAIN, bar.text.length ? "  " : " ");
        styled_add(&bar, TONE_ACCENT | LOOK_BOLD, key);
        styled_add(&bar, TONE_PLAIN, what);
    }
    screen_put(row, 0, &bar, 0);
}

void frame_draw_help(void) {
    static const char *const columns[2][23][2] = {
        {{"", "Moving"},
         {"j k ↑ ↓", "a line"},
         {"Space b", "a page"},
         {"g G", "first, last"},
         {"/ n N", "search, next, previous"},
         {"Tab 1-4", "change list or view"},
         {"Enter", "open the item"},
         {"t", "go to its tmux pane"},
         {"!", "a shell in its folder"},
         {"H", "hand it back to its agent"},
         {"y", "copy its prompt"},
         {"q Esc", "back, or quit"},
         {"", ""},
         {"", "Typing"},
         {"Enter Esc", "done; the text is kept"},
         {"Ctrl-J", "new line"},
         {"Ctrl-X", "go on in $EDITOR"}},
        {{"", "Questions and permissions"},
         {"a r", "allow...; deny or decline..."},
         {"1-9", "pick a choice"},
         {"x", "pick the one at the cursor"},
         {"e f", "own answer; feedback"},
         {"", ""},
         {"", "Reviewing"},
         {"a", "approve..."},
         {"r", "reject..."},
         {"c", "comment, or edit a comment"},
         {"v", "select a range of lines"},
         {"f", "general feedback"},
         {"e", "edit the plan in $EDITOR"},
         {"x", "delete a comment, or the edit"},
         {"u", "undo that"},
         {"d s", "changes; source"},
         {"o", "open the newer revision"},
         {"p", "carry the last draft over"},
         {"w", "see a displaced edit"},
         {"y", "copy the draft"}},
    };
    for (int side = 0; side < 2; side++) {
        int left = 1 + side * (screen_columns() < 76 ? screen_columns() / 2 : 38);
        for (int i = 0; columns[side][i][0] && i < screen_rows() - 2; i++) {
            const char *keys = columns[side][i][0], *what = columns[side][i][1];
            screen_put_text(1 + i, left, TONE_ACCENT | LOOK_BOLD, keys);
            screen_put_text(1 + i,
                            left + (!*keys ? 0
                                    : side ? 5
                                           : 11),
                            *keys ? TONE_PLAIN : TONE_STRONG, what);
        }
    }
    draw_keys(screen_rows() - 1, "? close|Esc close");
}

/* Wrapped, above `bottom`. Gives the row where it starts. */
static int draw_notice(const struct styled *notice, int bottom) {
    AUTO_LAYOUT struct layout layout = {.columns = screen_columns() - 2};
    if (notice->text.length)
        layout_add_styled(&layout, &(struct styled){0}, notice, 0, true);
    int height = layout.count < 3 ? (int)layout.count : 3;
    for (int i = 0; i < height; i++)
        screen_put_row(bottom - height + i, 1, &layout, i, 0);
    return bottom - height;
}

static const char *input_key_hints(const struct input *input) {
    return !input_is_search(input->purpose)
               ? "Enter done|Ctrl-J new line|Ctrl-X $EDITOR|Esc done too"
               : "Enter search|Esc clear";
}

bool frame_fits(void) {
    return screen_rows() >= ROWS_MIN && screen_columns() >= COLUMNS_MIN;
}

void frame_draw_too_small(void) {
    AUTO_FREE char *text = alloc_format("Needs %dx%d", COLUMNS_MIN, ROWS_MIN);
    screen_put_text(0, 0, TONE_PLAIN, text);
}

int frame_draw(const struct context *context, const char *hints) {
    const struct input *input = &context->input;
    int bottom = screen_rows() - 1;
    draw_keys(bottom, input->purpose ? input_key_hints(input) : hints);
    if (screen_rows() >= ROWS_ROOMY)
        screen_put_rule(--bottom, NULL);
    if (!context->feed.online && context->feed.was_online)
        screen_put_text(--bottom, 0, TONE_BAD | LOOK_REVERSE,
                        " The daemon is away. Reconnecting; what you type is kept. ");
    bottom = draw_notice(&context->notice, bottom);
    return input->purpose ? input_draw(input, bottom) : bottom;
}
