#include "layout.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "safe_text.h"

#define TAB_STOP 4

void layout_deinit(struct layout *layout) {
    for (size_t i = 0; i < layout->count; i++)
        styled_deinit(&layout->rows[i].styled);
    free(layout->rows);
    *layout = (struct layout){.columns = layout->columns};
}

struct row *layout_add_row(struct layout *layout, int line) {
    if (layout->count == layout->capacity) {
        layout->capacity = layout->capacity * 2 + 64;
        layout->rows =
            alloc_check(reallocarray(layout->rows, layout->capacity, sizeof *layout->rows));
    }
    layout->rows[layout->count] = (struct row){.line = line, .last_line = line};
    return &layout->rows[layout->count++];
}

void layout_add_styled(struct layout *layout, const struct styled *margin,
                       const struct styled *text, int line, bool by_words) {
    int columns = layout->columns - styled_width(margin);
    size_t next = 0;
    do {
        size_t start = next, end = styled_wrap(text, &next, columns, by_words);
        struct styled *row = &layout_add_row(layout, line)->styled;
        styled_add_part(row, margin, 0, margin->text.length);
        styled_add_part(row, text, start, end);
    } while (next < text->text.length);
}

void layout_add_text(struct layout *layout, int margin_look, const char *margin, int look,
                     struct planlatch_text text) {
    AUTO_FREE char *safe = safe_block(text);
    struct buffer untabbed = {0};
    text_add_untabbed(&untabbed, planlatch_text_of(safe), TAB_STOP);
    AUTO_STYLED struct styled body = {0};
    AUTO_STYLED struct styled front = {0};
    styled_take(&body, look, buffer_take(&untabbed));
    styled_add(&front, margin_look, margin);
    layout_add_styled(layout, &front, &body, 0, true);
}

static int comment_line(const json_t *comment, const char *name) {
    return (int)json_number_value(json_object_get(comment, name));
}

static bool is_commented(const json_t *comments, int line) {
    size_t i;
    const json_t *comment;
    json_array_foreach (comments, i, comment)
        if (line >= comment_line(comment, "startLine") && line <= comment_line(comment, "endLine"))
            return true;
    return false;
}

static void add_fold(struct layout *layout, size_t *folded) {
    if (!*folded)
        return;
    AUTO_FREE char *text = alloc_format("%zu unchanged line%s", *folded, *folded == 1 ? "" : "s");
    layout_add_text(layout, TONE_FAINT, "⋯ ", TONE_FAINT, planlatch_text_of(text));
    *folded = 0;
}

void layout_add_diff(struct layout *layout, const struct diff *diff, bool fold,
                     const json_t *old_comments, const json_t *new_comments) {
    size_t folded = 0;
    for (size_t i = 0; i < diff->count; i++) {
        const struct diff_line *line = &diff->lines[i];
        if (fold && !diff_is_near_change(diff, i) &&
            !is_commented(old_comments, line->old_number) &&
            !is_commented(new_comments, line->new_number)) {
            folded++;
            continue;
        }
        add_fold(layout, &folded);
        enum tone tone = line->mark == '+' ? TONE_GOOD : line->mark == '-' ? TONE_BAD : TONE_PLAIN;
        size_t first = layout->count;
        layout_add_text(layout, (int)tone, (const char[]){line->mark, ' ', '\0'}, (int)tone,
                        line->text);
        for (struct row *row = layout->rows + first; row < layout->rows + layout->count; row++) {
            row->line = row->last_line = line->new_number;
            row->old_line = line->old_number;
        }
    }
    add_fold(layout, &folded);
}

static void add_comment(struct layout *layout, const json_t *comment, int look, const char *label) {
    AUTO_FREE char *lines = word_comment_lines(comment);
    AUTO_FREE char *heading = alloc_format("%s, on %s", label, lines);
    size_t first = layout->count;
    layout_add_text(layout, look, "┃ ", look | LOOK_BOLD, planlatch_text_of(heading));
    layout_add_text(layout, look, "┃ ", TONE_PLAIN, fields_peek(comment, "text"));
    for (; first < layout->count; first++)
        layout->rows[first].comment = comment;
}

static int by_end_line(const void *a, const void *b) {
    return comment_line(*(const json_t *const *)a, "endLine") -
           comment_line(*(const json_t *const *)b, "endLine");
}

void layout_insert_comments(struct layout *layout, const json_t *comments, bool of_old,
                            const char *label) {
    size_t count = json_array_size(comments), placed = 0;
    if (!count)
        return;
    AUTO_FREE const json_t **sorted = alloc_zeroed(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = json_array_get(comments, i);
    qsort(sorted, count, sizeof(json_t *), by_end_line);

    struct layout merged = {.columns = layout->columns};
    int reached = 0;
    for (size_t i = 0; i <= layout->count; i++) {
        const struct row *row = i < layout->count ? &layout->rows[i] : NULL;
        int line = !row ? INT32_MAX : of_old ? row->old_line : row->line;
        /* A comment goes before the first row that is past it, or that follows its last line. */
        for (; placed < count; placed++) {
            int end = comment_line(sorted[placed], "endLine");
            if (row && line <= end && (line || reached < end))
                break;
            add_comment(&merged, sorted[placed], of_old ? TONE_ACCENT : TONE_WARNING, label);
        }
        if (row)
            *layout_add_row(&merged, 0) = *row;
        if (row && line)
            reached = of_old ? line : row->last_line;
    }
    free(layout->rows);
    *layout = merged;
}
