#include "layout_work.h"

#include "clients/base/text/word_diff.h"
#include "clients/view/safe_text.h"
#include "clients/view/work/file_view.h"
#include "clients/view/work/work_view.h"
#include "proto/fields.h"
#include "proto/items/comment.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"

#define DIGITS_MIN 3
/* With fewer, two numbers would wrap a line of 100 columns, so it has only its own side's. */
#define BOTH_NUMBERS_COLUMNS 112
#define QUOTE_LINES_MAX 6

static void add_notice(struct layout *layout, const json_t *record) {
    AUTO_FREE char *notice = work_view_notice(record);
    if (*notice)
        layout_add_line(layout, json_object_get(record, "files") ? TONE_WARNING : TONE_FAINT,
                        notice);
}

static void add_size(struct layout *layout, const char *size, const char *start) {
    AUTO_STYLED struct styled text = {0};
    styled_add(&text, TONE_STRONG, size);
    styled_take(&text, TONE_FAINT, alloc_format(" · %s", start));
    layout_add_styled(layout, &(struct styled){0}, &text, 0, true);
}

static void add_letter(struct styled *text, const json_t *file) {
    styled_add(text,
               LOOK_BOLD | (fields_is(file, "status", "added")     ? TONE_GOOD
                            : fields_is(file, "status", "deleted") ? TONE_BAD
                                                                   : TONE_ACCENT),
               file_view_letter(file));
    styled_add(text, TONE_PLAIN, " ");
}

/* With no width, a count of none takes no room. */
static void add_counts(struct styled *text, const json_t *file, int width) {
    for (int is_removed = 0; is_removed < 2; is_removed++) {
        json_int_t count = fields_peek_integer(file, is_removed ? "removed" : "added");
        AUTO_FREE char *word = alloc_format("%c%lld", is_removed ? '-' : '+', count);
        if (count || width)
            styled_take(text, is_removed ? TONE_BAD : TONE_GOOD,
                        alloc_format("%*s ", width, count ? word : ""));
    }
}

static void add_label(struct styled *text, int look, const char *label) {
    if (!*label)
        return;
    bool has_gap = text->text.data[text->text.length - 1] == ' ';
    styled_add(text, TONE_FAINT, has_gap ? "· " : " · ");
    styled_add(text, look, label);
}

static void add_labels(struct styled *text, const json_t *file, bool is_read) {
    AUTO_FREE char *facts = file_view_facts(file);
    const json_t *in_plan = json_object_get(file, "inPlan");
    add_label(text, json_object_get(file, "whyNoPatch") ? TONE_WARNING : TONE_PLAIN, facts);
    if (in_plan)
        add_label(text, json_is_true(in_plan) ? TONE_FAINT : TONE_WARNING,
                  json_is_true(in_plan) ? "in the plan" : "not in the plan");
    add_label(text, TONE_GOOD, is_read ? "✓ read" : "");
}

static int width_of_counts(const json_t *files, size_t count) {
    json_int_t most = 0;
    for (size_t i = 0; i < count; i++)
        for (const char *const *name = (const char *[]){"added", "removed", NULL}; *name; name++) {
            json_int_t lines = fields_peek_integer(json_array_get(files, i), *name);
            most = lines > most ? lines : most;
        }
    return snprintf(NULL, 0, "+%lld", most);
}

static void add_listed(struct layout *layout, const json_t *file, int width, bool is_read,
                       int line) {
    AUTO_STYLED struct styled markers = {0};
    AUTO_STYLED struct styled text = {0};
    add_letter(&markers, file);
    if (layout->columns > 4 * (width + 2))
        add_counts(&markers, file, width);
    styled_take(&text, is_read ? TONE_FAINT : TONE_PLAIN, safe_line(fields_peek(file, "path")));
    add_labels(&text, file, is_read);
    layout_add_hanging(layout, &markers, &text, line, true);
}

static void add_more(struct layout *layout, size_t count, size_t shown) {
    AUTO_FREE char *more = alloc_format("and %zu more", count - shown);
    if (count > shown)
        layout_add_line(layout, TONE_FAINT, more);
}

static void add_untouched(struct layout *layout, const json_t *paths, size_t most) {
    if (!json_array_size(paths))
        return;
    layout_add_row(layout, 0);
    layout_add_line(layout, TONE_WARNING, "Named by the plan, and not changed");
    for (size_t i = 0; i < json_array_size(paths) && i < most; i++) {
        AUTO_FREE char *path = safe_line(planlatch_text_of_json(json_array_get(paths, i)));
        layout_add_text(layout, TONE_PLAIN, "  ", TONE_PLAIN, planlatch_text_of(path));
    }
    add_more(layout, json_array_size(paths), most);
}

void layout_add_files(struct layout *layout, const json_t *record, const json_t *files, size_t most,
                      const json_t *read) {
    AUTO_FREE char *size = work_view_size(record);
    if (layout->count && json_object_get(record, "work"))
        layout_add_row(layout, 0);
    if (size)
        add_size(layout, size, work_view_start(record));
    add_notice(layout, record);
    size_t count = json_array_size(files), shown = count < most ? count : most;
    int width = width_of_counts(files, shown);
    for (size_t i = 0; i < shown; i++) {
        const json_t *file = json_array_get(files, i);
        add_listed(layout, file, width, file_view_is_read(file, read), (int)i + 1);
    }
    add_more(layout, count, shown);
    add_untouched(layout, json_object_get(record, "untouched"), most);
}

void layout_add_diff_notice(struct layout *layout, const json_t *record, const json_t *work,
                            bool of_turn) {
    AUTO_FREE char *size =
        work_view_size_of(work_files(work, of_turn), work_more_files(work, of_turn));
    if (work)
        add_size(layout, size, of_turn ? "in the last turn" : work_view_start(record));
    add_notice(layout, record);
}

void layout_add_file_head(struct layout *layout, const json_t *file, bool is_read, int line) {
    AUTO_STYLED struct styled rule = {0};
    AUTO_STYLED struct styled markers = {0};
    AUTO_STYLED struct styled text = {0};
    styled_repeat(&rule, TONE_FAINT, "━", layout->columns);
    layout_add_styled(layout, &markers, &rule, 0, false);
    add_letter(&markers, file);
    styled_take(&text, is_read ? TONE_FAINT : TONE_STRONG, safe_line(fields_peek(file, "path")));
    styled_add(&text, TONE_PLAIN, " ");
    add_counts(&text, file, 0);
    add_labels(&text, file, is_read);
    layout_add_hanging(layout, &markers, &text, line, true);
}

struct file_lines file_lines_of(const json_t *file) {
    struct file_lines lines = {.diff = file_view_lines(file)};
    int highest = 0;
    for (size_t i = 0; i < lines.diff.count; i++) {
        const struct diff_line *line = &lines.diff.lines[i];
        highest = line->old_number > highest ? line->old_number : highest;
        highest = line->new_number > highest ? line->new_number : highest;
    }
    lines.digits = snprintf(NULL, 0, "%*d", DIGITS_MIN, highest);
    lines.partners = word_diff_partners(&lines.diff);
    return lines;
}

void file_lines_deinit(struct file_lines *lines) {
    diff_deinit(&lines->diff);
    free(lines->partners);
}

/* A 0 is left blank. */
static void add_number(struct styled *margin, int digits, int number) {
    styled_take(margin, TONE_FAINT, alloc_format("%*.0d ", digits, number));
}

void layout_add_file_line(struct layout *layout, const struct file_lines *lines, size_t index,
                          int line) {
    const struct diff_line *own = &lines->diff.lines[index];
    AUTO_STYLED struct styled margin = {0};
    AUTO_STYLED struct styled later = {0};
    AUTO_STYLED struct styled text =
        layout_diff_text(own, &lines->diff.lines[lines->partners[index]], file_view_safe_line);
    if (own->mark != PATCH_HUNK) {
        bool has_both = layout->columns >= BOTH_NUMBERS_COLUMNS;
        if (has_both)
            add_number(&margin, lines->digits, own->old_number);
        add_number(&margin, lines->digits,
                   own->new_number || has_both ? own->new_number : own->old_number);
        styled_repeat(&later, TONE_FAINT, " ", styled_width(&margin));
        const char mark[] = {own->mark, ' ', '\0'};
        styled_add(&margin, layout_diff_tone(own), mark);
        styled_add(&later, layout_diff_tone(own), mark);
    }
    layout_add_indented_code(layout, &margin, &later, &text, line);
    if (!own->lacks_newline)
        return;
    AUTO_FREE char *indent = alloc_format("%*s", styled_width(&margin), "\\ ");
    layout_add_text(layout, TONE_WARNING, indent, TONE_WARNING,
                    planlatch_text_of(FILE_VIEW_NO_NEWLINE));
}

void layout_add_quoted_comment(struct layout *layout, const json_t *comment, int look,
                               const char *label) {
    size_t first = layout->count;
    AUTO_FREE char *place = word_comment_place(comment);
    AUTO_FREE char *heading = alloc_format("%s, on %s", label, place);
    layout_add_text(layout, look, "┃ ", look | LOOK_BOLD, planlatch_text_of(heading));
    AUTO_STYLED struct styled margin = {0};
    styled_add(&margin, look, "┃ ");
    struct planlatch_text line, rest = comment_of(comment).quote;
    for (int i = 0; i <= QUOTE_LINES_MAX && planlatch_text_next_line(&rest, &line); i++) {
        AUTO_FREE char *safe = file_view_safe_line(&(struct diff_line){.text = line});
        layout_add_code(layout, &margin, "▏ ", TONE_FAINT,
                        planlatch_text_of(i == QUOTE_LINES_MAX && rest.length ? "⋯" : safe), 0);
    }
    layout_add_text(layout, look, "┃ ", TONE_PLAIN, comment_of(comment).text);
    layout_mark_comment(layout, first, comment);
}
