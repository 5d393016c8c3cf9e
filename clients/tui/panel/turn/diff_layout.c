/* The rows of a diff that are near the cursor, with the comments that stand among them. */
#include "turn.h"

#include "clients/tui/screen.h"
#include "clients/view/work/file_view.h"
#include "proto/fields.h"
#include "proto/items/quote.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"

#define SCREENS_EACH_WAY 3

/* A comment of the draft, or one of those that began this turn. */
struct note {
    const json_t *comment;
    bool is_earlier;
    const json_t *file; /* NULL if this diff does not have it */
    size_t at;          /* the place in that file that it stands under */
};

struct notes {
    struct note *all;
    size_t count;
};

static void add_notes(struct notes *notes, const struct diff_map *map, const json_t *comments,
                      bool are_earlier) {
    size_t i;
    const json_t *comment;
    json_array_foreach (comments, i, comment)
        notes->all[notes->count++] = (struct note){
            comment, are_earlier, work_find_file(map->files, comment_of(comment).path), 0};
}

/* The place of the last of those lines; the head if the diff has none of them. */
static size_t place_of_lines(const struct diff *diff, bool is_old, int first, int last) {
    for (size_t at = diff->count; at; at--) {
        int number = is_old ? diff->lines[at - 1].old_number : diff->lines[at - 1].new_number;
        if (number && number <= last)
            return number >= first ? at : 0;
    }
    return 0;
}

/* A draft's comment stands under its lines only while they say what it quotes. */
static void place_notes(struct notes *notes, const json_t *file, const struct diff *diff) {
    struct quote_source sides[2] = {0};
    for (struct note *note = notes->all; note < notes->all + notes->count; note++) {
        if (note->file != file)
            continue;
        if (note->is_earlier) {
            int line = (int)fields_peek_integer(note->comment, "line");
            note->at = place_of_lines(diff, false, line, line);
            continue;
        }
        struct comment comment = comment_of(note->comment);
        if (!sides[comment.is_old].lines)
            sides[comment.is_old] = quote_source_of(file, comment.is_old);
        json_auto_t *now = quote_of(&sides[comment.is_old], &comment);
        if (!comment.quote.data || planlatch_text_equal(comment.quote, planlatch_text_of_json(now)))
            note->at = place_of_lines(diff, comment.is_old, comment.start_line, comment.end_line);
    }
    free(sides[0].lines);
    free(sides[1].lines);
}

static void add_note(struct layout *layout, const struct note *note) {
    const json_t *changed = json_object_get(note->comment, "changed");
    const char *label = !note->is_earlier       ? "Your comment"
                        : !changed              ? "Your earlier comment"
                        : json_is_true(changed) ? "Changed since your comment"
                                                : "Not changed since your comment";
    int look = note->is_earlier ? TONE_ACCENT : TONE_WARNING;
    if (note->at && !json_is_true(changed))
        layout_add_comment(layout, note->comment, look, label);
    else
        layout_add_quoted_comment(layout, note->comment, look, label);
}

static void add_notes_at(struct layout *layout, const struct notes *notes, const json_t *file,
                         size_t at) {
    for (const struct note *note = notes->all; note < notes->all + notes->count; note++)
        if (note->file == file && note->at == at)
            add_note(layout, note);
}

static void add_file(struct panel *panel, struct notes *notes, struct diff_place from, size_t to) {
    struct diff_map *map = turn_open_diff(panel);
    const json_t *file = json_array_get(map->files, from.file);
    bool is_read = file_view_is_read(file, draft_read_marks(panel->draft));
    const struct file_lines *lines = is_read ? NULL : diff_map_lines(map, from.file);
    if (lines)
        place_notes(notes, file, &lines->diff);
    for (; from.at <= to; from.at++) {
        int number = diff_map_number(map, from);
        if (from.at)
            layout_add_file_line(&panel->layout, lines, from.at - 1, number);
        else
            layout_add_file_head(&panel->layout, file, is_read, number);
        add_notes_at(&panel->layout, notes, file, from.at);
    }
}

/* Gives whether the diff goes on past the place that it reaches. */
static bool reach(struct panel *panel, struct diff_place *place, int direction) {
    struct diff_map *map = turn_open_diff(panel);
    const json_t *read = draft_read_marks(panel->draft);
    for (int i = 0; map->count && i < SCREENS_EACH_WAY * screen_rows(); i++)
        diff_map_step(map, place, direction, read);
    struct diff_place next = *place;
    return map->count && diff_map_step(map, &next, direction, read);
}

void turn_fill_diff(struct panel *panel) {
    struct turn_panel *open = turn_of(panel);
    struct diff_map *map = turn_open_diff(panel);
    const json_t *read = draft_read_marks(panel->draft), *comments = draft_comments(panel->draft);
    AUTO_FREE struct note *all = alloc_zeroed(
        json_array_size(open->earlier_comments) + json_array_size(comments) + 1, sizeof *all);
    struct notes notes = {all, 0};
    add_notes(&notes, map, open->earlier_comments, true);
    add_notes(&notes, map, comments, false);

    if (map->count && map->centre.at > diff_map_end_of(map, map->centre.file, read).at)
        map->centre.at = 0; /* its file has been folded */
    struct diff_place first = map->centre, last = map->centre;
    map->has_earlier_rows = reach(panel, &first, -1);
    panel->has_later_rows = reach(panel, &last, 1);
    if (!map->has_earlier_rows) {
        layout_add_diff_notice(&panel->layout, panel->record, open->work,
                               open->view == TURN_LAST_DIFF);
        add_notes_at(&panel->layout, &notes, NULL, 0);
    }
    for (; map->count && first.file <= last.file; first = (struct diff_place){first.file + 1, 0})
        add_file(panel, &notes, first,
                 first.file == last.file ? last.at : diff_map_end_of(map, first.file, read).at);
}
