#include "input.h"

#include "clients/view/safe_text.h"
#include "screen.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define ROWS_MAX 7
#define DRAWN_BYTES 8192 /* at least, on each side of the cursor */
#define CONTEXT_BYTES 64

void input_set(struct input *input, struct planlatch_text text) {
    buffer_cut(&input->text, 0);
    buffer_add(&input->text, text);
    input->cursor = text.length;
}

/* A text's ends count as line breaks. */
static char byte_at(struct planlatch_text text, ptrdiff_t at) {
    return (char)(at >= 0 && (size_t)at < text.length ? text.data[at] : '\n');
}

/* How many bytes are the same around a place in each text. */
static int likeness(struct planlatch_text a, ptrdiff_t in_a, struct planlatch_text b,
                    ptrdiff_t in_b) {
    int before = 0, after = 0;
    while (before < CONTEXT_BYTES && before <= in_a &&
           byte_at(a, in_a - before - 1) == byte_at(b, in_b - before - 1))
        before++;
    while (after < CONTEXT_BYTES && (size_t)(in_a + after) <= a.length &&
           byte_at(a, in_a + after) == byte_at(b, in_b + after))
        after++;
    return before + after;
}

void input_merge(struct input *input, struct planlatch_text text) {
    ptrdiff_t old = (ptrdiff_t)input->cursor, best = 0;
    int most = -1;
    for (ptrdiff_t at = 0; (size_t)at <= text.length; at++) {
        int alike = likeness(buffer_text(&input->text), old, text, at);
        if ((byte_at(text, at) & 0xC0) != 0x80 &&
            (alike > most || (alike == most && labs(at - old) < labs(best - old)))) {
            most = alike;
            best = at;
        }
    }
    input_set(input, text);
    input->cursor = (size_t)best;
}

void input_open(struct input *input, enum input_purpose purpose, char *title,
                struct planlatch_text text) {
    input_close(input);
    input->purpose = purpose;
    input->title = title;
    input_set(input, text);
}

void input_close(struct input *input) {
    free(input->title);
    buffer_deinit(&input->text);
    *input = (struct input){0};
}

/* The next character's edge in a direction, 1 or -1. */
static size_t step(const struct input *input, size_t at, int direction) {
    do {
        if (at == (direction > 0 ? input->text.length : 0))
            break;
        at += (size_t)direction;
    } while ((input->text.data[at] & 0xC0) == 0x80);
    return at;
}

static size_t back_over(const struct input *input, size_t at, const char *set, bool members) {
    while (at && (strchr(set, input->text.data[at - 1]) != NULL) == members)
        at--;
    return at;
}

static void replace(struct input *input, size_t start, size_t end, struct planlatch_text text) {
    size_t rest = input->text.length - end;
    buffer_add(&input->text, text); /* for the room */
    input->cursor = start + text.length;
    memmove(input->text.data + input->cursor, input->text.data + end, rest);
    memcpy(input->text.data + start, text.data, text.length);
    buffer_cut(&input->text, input->cursor + rest);
}

static void insert(struct input *input, int character) {
    utf8proc_uint8_t bytes[4];
    size_t length = (size_t)utf8proc_encode_char(character, bytes);
    replace(input, input->cursor, input->cursor,
            (struct planlatch_text){(const char *)bytes, length});
}

void input_paste(struct input *input, int key) {
    if (key > 0 && utf8proc_codepoint_valid(key))
        insert(input, key == PRESS_ENTER ? '\n' : key);
    input->has_new_paste = true;
}

void input_press(struct input *input, int key) {
    static const struct planlatch_text nothing = {"", 0};
    size_t at = input->cursor, line_start = back_over(input, at, "\n", false);
    size_t line_end = at + strcspn(input->text.data + at, "\n");
    if (key == PRESS_LEFT || key == PRESS_RIGHT)
        input->cursor = step(input, at, key == PRESS_RIGHT ? 1 : -1);
    else if (key == PRESS_HOME || key == PRESS_CONTROL('a') || key == PRESS_UP)
        input->cursor = key == PRESS_UP ? step(input, line_start, -1) : line_start;
    else if (key == PRESS_END || key == PRESS_CONTROL('e') || key == PRESS_DOWN)
        input->cursor = key == PRESS_DOWN ? step(input, line_end, 1) : line_end;
    else if (key == PRESS_BACKSPACE)
        replace(input, step(input, at, -1), at, nothing);
    else if (key == PRESS_DELETE)
        replace(input, at, step(input, at, 1), nothing);
    else if (key == PRESS_CONTROL('u'))
        replace(input, line_start, at, nothing);
    else if (key == PRESS_CONTROL('w'))
        replace(input, back_over(input, back_over(input, at, " \n", true), " \n", false), at,
                nothing);
    else if ((key >= ' ' || key == '\t' || key == '\n') && utf8proc_codepoint_valid(key))
        insert(input, key);
}

static void add_part(struct styled *out, const struct input *input, size_t start, size_t end,
                     int look) {
    char *safe = safe_block((struct planlatch_text){input->text.data + start, end - start});
    for (char *tab = safe; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    styled_take(out, look, safe);
}

int input_draw(const struct input *input, int bottom) {
    size_t at = input->cursor;
    size_t after = input->text.data[at] == '\n' ? at : step(input, at, 1);
    /* Only a part of a long text is laid out. It starts at a round offset, so its rows stay put. */
    size_t start = at < 2 * DRAWN_BYTES ? 0 : step(input, at - at % DRAWN_BYTES - DRAWN_BYTES, 1);
    size_t end = after + DRAWN_BYTES < input->text.length ? step(input, after + DRAWN_BYTES, 1)
                                                          : input->text.length;
    AUTO_STYLED struct styled text = {0};
    add_part(&text, input, start, at, TONE_PLAIN);
    if (after == at)
        styled_add(&text, LOOK_REVERSE, " ");
    add_part(&text, input, at, after, LOOK_REVERSE);
    add_part(&text, input, after, end, TONE_PLAIN);

    AUTO_LAYOUT struct layout layout = {.columns = screen_columns() - 2};
    layout_add_styled(&layout, &(struct styled){0}, &text, 0, false);
    size_t cursor_row = 0, top = 0;
    while (cursor_row + 1 < layout.count) {
        struct buffer looks = layout_row(&layout, cursor_row).styled.looks;
        if (memchr(looks.data, LOOK_REVERSE, looks.length))
            break;
        cursor_row++;
    }
    int most = screen_rows() / 3 < ROWS_MAX ? screen_rows() / 3 : ROWS_MAX;
    int height = (int)layout.count < most ? (int)layout.count : most;
    screen_scroll_to(cursor_row, layout.count, height, &top);

    AUTO_STYLED struct styled title = {0};
    styled_add(&title, TONE_STRONG, input->title);
    screen_put_rule(bottom - height - 1, &title);
    for (int i = 0; i < height; i++)
        screen_put_row(bottom - height + i, 1, &layout, top + (size_t)i, 0);
    return bottom - height - 1;
}
