#include "layout.h"

#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define SEPARATOR " │ "
#define SEPARATOR_WIDTH 3
#define NARROWEST 6

struct grid {
    size_t columns;
    int *widths;
    const json_t *align;
};

/* U+FE0F, or a joiner before an emoji. Terminals differ on how wide either makes its neighbours. */
static bool shapes_emoji(const char *text) {
    return strncmp(text, "\uFE0F", 3) == 0 ||
           (strncmp(text, "\u200D", 3) == 0 && (text[3] == '\xE2' || text[3] == '\xF0'));
}

static struct styled cell_of(const json_t *row, size_t column, bool is_header) {
    AUTO_STYLED struct styled whole = {0};
    styled_add_spans(&whole, is_header ? LOOK_BOLD : 0,
                     json_array_get(json_object_get(row, "cells"), column));
    struct styled cell = {0};
    size_t start = 0;
    for (size_t at = 0; at < whole.text.length; at++) {
        if (shapes_emoji(whole.text.data + at)) {
            styled_add_part(&cell, &whole, start, at);
            start = at + 3;
        }
    }
    styled_add_part(&cell, &whole, start, whole.text.length);
    return cell;
}

static int widest_line(const struct styled *cell, int room) {
    int widest = 0;
    for (size_t next = 0; next < cell->text.length && widest < room;) {
        int width;
        size_t length = text_fit(cell->text.data + next, cell->text.length - next, room, &width);
        next += length;
        bool is_cut = next < cell->text.length && (!length || cell->text.data[next - 1] != '\n');
        widest = is_cut ? room : width > widest ? width : widest;
    }
    return widest;
}

static int line_of(const json_t *row) {
    return (int)fields_peek_integer(row, "line");
}

/* Narrows the widest columns until the table fits. False if it cannot. */
static bool fit(struct grid *grid, const json_t *rows, int room) {
    if (grid->columns > (size_t)room)
        return false;
    int total = SEPARATOR_WIDTH * ((int)grid->columns - 1);
    for (size_t column = 0; column < grid->columns; column++) {
        int *widest = &grid->widths[column];
        for (size_t i = 0; i < json_array_size(rows); i++) {
            AUTO_STYLED struct styled cell = cell_of(json_array_get(rows, i), column, false);
            int width = widest_line(&cell, room);
            *widest = width > *widest ? width : *widest;
        }
        total += *widest;
    }
    for (; total > room; total--) {
        int *widest = grid->widths;
        for (size_t column = 1; column < grid->columns; column++)
            if (grid->widths[column] > *widest)
                widest = &grid->widths[column];
        if (--*widest < NARROWEST)
            return false;
    }
    return true;
}

/* Adds the cell's next piece. True if it has more. */
static bool add_piece(struct styled *out, const struct grid *grid, size_t column,
                      const struct styled *cell, size_t *next) {
    AUTO_STYLED struct styled piece = {0};
    size_t start = *next;
    styled_add_part(&piece, cell, start, styled_wrap(cell, next, grid->widths[column], true));
    int spare = grid->widths[column] - styled_width(&piece);
    char align = json_string_value(json_array_get(grid->align, column))[0];
    int before = align == 'r' ? spare : align == 'c' ? spare / 2 : 0;
    styled_add(out, TONE_FAINT, column ? SEPARATOR : "");
    styled_repeat(out, TONE_PLAIN, " ", before);
    styled_add_part(out, &piece, 0, piece.text.length);
    styled_repeat(out, TONE_PLAIN, " ", column + 1 < grid->columns ? spare - before : 0);
    return *next < cell->text.length;
}

static void add_grid_row(struct layout *layout, struct styled *markers, const struct grid *grid,
                         const json_t *row, bool is_header) {
    AUTO_FREE struct styled *cells = alloc_zeroed(grid->columns, sizeof *cells);
    AUTO_FREE size_t *next = alloc_zeroed(grid->columns, sizeof *next);
    for (size_t column = 0; column < grid->columns; column++)
        cells[column] = cell_of(row, column, is_header);
    for (bool more = true; more;) {
        AUTO_STYLED struct styled text = {0};
        more = false;
        for (size_t column = 0; column < grid->columns; column++)
            more |= add_piece(&text, grid, column, &cells[column], &next[column]);
        layout_add_hanging(layout, markers, &text, line_of(row), false);
    }
    for (size_t column = 0; column < grid->columns; column++)
        styled_deinit(&cells[column]);
}

static void add_header_rule(struct layout *layout, struct styled *markers, const struct grid *grid,
                            int line) {
    AUTO_STYLED struct styled rule = {0};
    for (size_t column = 0; column < grid->columns; column++) {
        styled_add(&rule, TONE_FAINT, column ? "─┼─" : "");
        styled_repeat(&rule, TONE_FAINT, "─", grid->widths[column]);
    }
    layout_add_hanging(layout, markers, &rule, line, false);
}

/* For a table with too many columns: each row flows as a paragraph. */
static void add_loose_row(struct layout *layout, struct styled *markers, const json_t *row,
                          bool is_header) {
    AUTO_STYLED struct styled text = {0};
    for (size_t column = 0; column < json_array_size(json_object_get(row, "cells")); column++) {
        AUTO_STYLED struct styled cell = cell_of(row, column, is_header);
        styled_add(&text, TONE_FAINT, column ? SEPARATOR : "");
        styled_add_part(&text, &cell, 0, cell.text.length);
    }
    layout_add_hanging(layout, markers, &text, line_of(row), true);
}

void layout_add_table(struct layout *layout, struct styled *markers, const json_t *table) {
    const json_t *rows = json_object_get(table, "rows"), *align = json_object_get(table, "align");
    AUTO_FREE int *widths = alloc_zeroed(json_array_size(align), sizeof *widths);
    struct grid grid = {json_array_size(align), widths, align};
    bool fits = fit(&grid, rows, layout->columns - styled_width(markers));
    size_t i;
    const json_t *row;
    json_array_foreach (rows, i, row) {
        if (fits)
            add_grid_row(layout, markers, &grid, row, i == 0);
        else
            add_loose_row(layout, markers, row, i == 0);
        if (fits && i == 0)
            add_header_rule(layout, markers, &grid, line_of(row) + 1);
    }
}
