/* The requests that move through a turn's diff, mark its files and comment on its lines. */
#include "turn.h"

#include "clients/tui/screen.h"
#include "clients/view/safe_text.h"
#include "clients/view/work/file_view.h"
#include "proto/fields.h"
#include "proto/items/quote.h"
#include "proto/support/alloc.h"

#include <string.h>

#define SPARE_SCREENS 2 /* so that a page up or down stays among the rows that are laid out */
#define ROWS_ABOVE_A_LINE 4

struct diff_map *turn_open_diff(const struct panel *panel) {
    struct turn_panel *open = turn_of(panel);
    return open->view == TURN_DIFF || open->view == TURN_LAST_DIFF
               ? &open->diffs[open->view == TURN_LAST_DIFF]
               : NULL;
}

/* The first row of the line that the cursor is on or under. */
static size_t row_of_cursor_line(const struct panel *panel) {
    const struct layout *layout = &panel->layout;
    size_t row = panel->cursor;
    while (row && !layout_row(layout, row).line)
        row--;
    while (row + 1 < layout->count && !layout_row(layout, row).line)
        row++;
    while (row && layout_row(layout, row - 1).line == layout_row(layout, row).line)
        row--;
    return row;
}

struct diff_place turn_diff_cursor(const struct panel *panel) {
    return diff_map_place(turn_open_diff(panel),
                          layout_row(&panel->layout, row_of_cursor_line(panel)).line);
}

void turn_diff_go_to(struct panel *panel, struct diff_place place, size_t rows_above) {
    struct diff_map *map = turn_open_diff(panel);
    map->centre = place;
    panel->cursor = 0;
    panel_changed(panel);
    panel_lay_out(panel);
    while (map->count && panel->cursor + 1 < panel->layout.count &&
           layout_row(&panel->layout, panel->cursor).line < diff_map_number(map, map->centre))
        panel->cursor++;
    panel->top = panel->cursor > rows_above ? panel->cursor - rows_above : 0;
}

void turn_diff_follow_cursor(struct panel *panel) {
    const struct diff_map *map = turn_open_diff(panel);
    size_t spare_rows = SPARE_SCREENS * (size_t)screen_rows(), cursor = panel->cursor;
    if (!map || !((map->has_earlier_rows && cursor < spare_rows) ||
                  (panel->has_later_rows && cursor + spare_rows > panel->layout.count)))
        return;
    size_t row = row_of_cursor_line(panel), past_line = cursor > row ? cursor - row : 0,
           from_top = cursor > panel->top ? cursor - panel->top : 0;
    turn_diff_go_to(panel, turn_diff_cursor(panel), 0);
    if (panel->cursor + past_line < panel->layout.count)
        panel->cursor += past_line;
    panel->top = panel->cursor > from_top ? panel->cursor - from_top : 0;
}

static bool is_change(const struct diff_line *line) {
    return line && (line->mark == '+' || line->mark == '-');
}

/* A file with no lines, such as one that was left out, is a change too. */
static bool starts_change(struct diff_map *map, struct diff_place place) {
    if (!place.at)
        return !diff_map_lines(map, place.file)->diff.count;
    return is_change(diff_map_line(map, place)) &&
           !is_change(diff_map_line(map, (struct diff_place){place.file, place.at - 1}));
}

static void go_to_change(struct panel *panel, int direction) {
    struct diff_map *map = turn_open_diff(panel);
    struct diff_place place = turn_diff_cursor(panel);
    bool is_above_all = panel->cursor < row_of_cursor_line(panel);
    bool is_found = is_above_all && direction > 0 && starts_change(map, place);
    while (!is_found && diff_map_step(map, &place, direction, draft_read_marks(panel->draft)))
        is_found = starts_change(map, place);
    if (is_found)
        turn_diff_go_to(panel, place, ROWS_ABOVE_A_LINE + 2);
    else
        panel_warn(panel,
                   direction > 0 ? "There is no later change." : "There is no earlier change.");
}

static void go_to_file(struct panel *panel, int direction) {
    struct diff_place place = turn_diff_cursor(panel);
    bool is_above_all = panel->cursor < row_of_cursor_line(panel);
    if (direction > 0 && !is_above_all && ++place.file == turn_open_diff(panel)->count) {
        panel_warn(panel, "This is the last file.");
        return;
    }
    place.file -= direction < 0 && !place.at && place.file;
    turn_diff_go_to(panel, (struct diff_place){place.file, 0}, 1);
}

static void flip_read(struct panel *panel) {
    const struct diff_map *map = turn_open_diff(panel);
    size_t file = turn_diff_cursor(panel).file;
    bool is_read = turn_flip_read(panel, json_array_get(map->files, file));
    bool moves_on = is_read && file + 1 < map->count;
    panel->anchor_line = 0;
    turn_diff_go_to(panel, (struct diff_place){file + moves_on, 0}, moves_on ? 3 : 1);
}

bool turn_diff_request(struct panel *panel, struct request request) {
    struct diff_map *map = turn_open_diff(panel);
    enum request_name name = request.name;
    turn_diff_follow_cursor(panel);
    if (!map->count)
        return panel_comment_request(panel, request);
    if (name == REQUEST_FIRST || name == REQUEST_LAST) {
        turn_diff_go_to(panel,
                        name == REQUEST_FIRST
                            ? (struct diff_place){0}
                            : diff_map_end_of(map, map->count - 1, draft_read_marks(panel->draft)),
                        0);
        panel_scroll(panel, request);
    } else if (name == REQUEST_NEXT_FILE || name == REQUEST_PREVIOUS_FILE) {
        go_to_file(panel, name == REQUEST_NEXT_FILE ? 1 : -1);
    } else if (name == REQUEST_NEXT_CHANGE || name == REQUEST_PREVIOUS_CHANGE) {
        go_to_change(panel, name == REQUEST_NEXT_CHANGE ? 1 : -1);
    } else if (name == REQUEST_MARK_READ) {
        flip_read(panel);
    } else {
        return panel_comment_request(panel, request);
    }
    return true;
}

static bool has_match(struct diff_map *map, struct diff_place place, const char *search) {
    AUTO_FREE char *text =
        place.at ? file_view_safe_line(diff_map_line(map, place))
                 : safe_line(fields_peek(json_array_get(map->files, place.file), "path"));
    return strcasestr(text, search) != NULL;
}

bool turn_diff_find(struct panel *panel, int direction, bool from_here) {
    struct diff_map *map = turn_open_diff(panel);
    const json_t *read = draft_read_marks(panel->draft);
    if (!map->count)
        return false;
    panel_lay_out(panel); /* another window may have folded the cursor's file */
    struct diff_place start = turn_diff_cursor(panel), place = start;
    bool is_found = from_here && has_match(map, place, panel->search);
    while (!is_found) {
        if (!diff_map_step(map, &place, direction, read))
            place =
                direction > 0 ? (struct diff_place){0} : diff_map_end_of(map, map->count - 1, read);
        is_found = has_match(map, place, panel->search);
        if (place.file == start.file && place.at == start.at)
            break;
    }
    if (is_found)
        turn_diff_go_to(panel, place, ROWS_ABOVE_A_LINE);
    return is_found;
}

/* A range that has a removed line and no added one is the old file's. Any other is the new one's.
 */
static struct comment lines_between(struct diff_map *map, struct diff_place from, size_t to) {
    struct comment sides[2] = {{0}, {.is_old = true}};
    bool has_added = false, has_removed = false;
    for (; from.at <= to; from.at++) {
        const struct diff_line *line = diff_map_line(map, from);
        for (struct comment *side = sides; line && side < sides + COUNT_OF(sides); side++) {
            int number = side->is_old ? line->old_number : line->new_number;
            side->start_line = side->start_line ? side->start_line : number;
            side->end_line = number > side->end_line ? number : side->end_line;
        }
        has_added |= line && line->mark == '+';
        has_removed |= line && line->mark == '-';
    }
    return sides[has_removed && !has_added];
}

json_t *turn_diff_add_comment(struct panel *panel) {
    struct diff_map *map = turn_open_diff(panel);
    int first = 0, last = 0;
    bool has_lines = panel_selection(panel, &first, &last);
    struct diff_place from = diff_map_place(map, first), to = diff_map_place(map, last);
    struct comment comment =
        has_lines && from.file == to.file ? lines_between(map, from, to.at) : (struct comment){0};
    if (!comment.start_line) {
        panel_warn(panel, has_lines && from.file != to.file
                              ? "A comment is on the lines of one file."
                              : "Move to a line of a file to comment on it, or press r to reply.");
        return NULL;
    }
    const json_t *file = json_array_get(map->files, from.file);
    struct quote_source source = quote_source_of(file, comment.is_old);
    json_auto_t *quote = quote_of(&source, &comment);
    free(source.lines);
    comment.path = fields_peek(file, "path");
    comment.quote = planlatch_text_of_json(quote);
    comment.is_of_turn = turn_of(panel)->view == TURN_LAST_DIFF;
    return draft_add_comment(panel->draft, comment);
}
