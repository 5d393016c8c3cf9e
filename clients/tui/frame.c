#include "frame.h"

#include "clients/view/safe_text.h"
#include "keys/table.h"
#include "proto/support/alloc.h"
#include "screen.h"

#include <string.h>

#define ROWS_MIN 12
#define ROWS_ROOMY 20
#define COLUMNS_MIN 40
#define HELP_COLUMNS 39
#define HELP_LABEL_COLUMNS 10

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

void frame_draw_help(int scopes) {
    screen_put_text(0, 1, TONE_STRONG, "The keys here");
    int height = screen_rows() - 3, count = 0;
    for (const struct binding *binding = key_table; binding->scopes; binding++) {
        if (!binding->label || binding != binding_of(scopes, binding->characters[0]))
            continue;
        int row = 1 + count % height, left = 1 + count / height * HELP_COLUMNS;
        screen_put_text(row, left, TONE_ACCENT | LOOK_BOLD, binding->label);
        screen_put_text(row, left + HELP_LABEL_COLUMNS, TONE_PLAIN, binding->help);
        count++;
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
    return input->purpose == INPUT_SEARCH
               ? "Enter search|Ctrl-U clear"
               : "Enter done|Ctrl-J new line|Ctrl-X $EDITOR|PgUp scroll|Esc done too";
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

int frame_draw_problems(const struct context *context, int bottom) {
    size_t count = json_array_size(context->problems);
    if (!count)
        return bottom;
    AUTO_STYLED struct styled text = {0};
    AUTO_FREE char *among = alloc_format("%zu problems, which 'planlatch doctor' lists. ", count);
    AUTO_FREE char *first =
        safe_line(planlatch_text_of(json_string_value(json_array_get(context->problems, 0))));
    if (count > 1)
        styled_add(&text, TONE_BAD | LOOK_BOLD, among);
    styled_add(&text, TONE_BAD, first);
    return draw_notice(&text, bottom);
}
