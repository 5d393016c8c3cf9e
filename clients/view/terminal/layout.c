#include "layout.h"

#include "clients/base/text/word_diff.h"
#include "clients/view/safe_text.h"
#include "proto/items/comment.h"
#include "proto/support/alloc.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

struct layout_entry {
    size_t start; /* in the layout's text, where a NUL ends each row */
    int line, old_line;
    const json_t *comment;
};

void layout_deinit(struct layout *layout) {
    free(layout->entries);
    styled_deinit(&layout->text);
    *layout = (struct layout){.columns = layout->columns};
}

struct row layout_row(const struct layout *layout, size_t index) {
    assert(index < layout->count);
    const struct layout_entry *entry = &layout->entries[index];
    char *text = layout->text.text.data + entry->start;
    size_t length = strlen(text);
    return (struct row){
        .styled = {.text = {.data = text, .length = length},
                   .looks = {.data = layout->text.looks.data + entry->start, .length = length}},
        .line = entry->line,
        .comment = entry->comment,
    };
}

static void add_entry(struct layout *layout, struct layout_entry entry) {
    if (layout->count == layout->capacity) {
        layout->capacity += layout->capacity / 2 + 64;
        layout->entries =
            alloc_check(reallocarray(layout->entries, layout->capacity, sizeof *layout->entries));
    }
    layout->entries[layout->count++] = entry;
}

static void add_row_of(struct layout *layout, const struct styled *margin,
                       const struct styled *text, size_t start, size_t end, int line) {
    add_entry(layout, (struct layout_entry){.start = layout->text.text.length, .line = line});
    styled_add_part(&layout->text, margin, 0, margin->text.length);
    styled_add_part(&layout->text, text, start, end);
    buffer_add(&layout->text.text, (struct planlatch_text){"", 1});
    buffer_add(&layout->text.looks, (struct planlatch_text){"", 1});
}

void layout_add_row(struct layout *layout, int line) {
    add_row_of(layout, &(struct styled){0}, &(struct styled){0}, 0, 0, line);
}

static void add_wrapped(struct layout *layout, const struct styled *first_margin,
                        const struct styled *margin, const struct styled *text, int line,
                        bool by_words) {
    int columns = layout->columns - styled_width(margin);
    size_t next = 0;
    do {
        size_t start = next, end = styled_wrap(text, &next, columns, by_words);
        add_row_of(layout, start ? margin : first_margin, text, start, end, line);
    } while (next < text->text.length);
}

void layout_add_styled(struct layout *layout, const struct styled *margin,
                       const struct styled *text, int line, bool by_words) {
    add_wrapped(layout, margin, margin, text, line, by_words);
}

void layout_add_hanging(struct layout *layout, struct styled *markers, const struct styled *text,
                        int line, bool by_words) {
    struct styled spaces = {0};
    styled_repeat(&spaces, TONE_PLAIN, " ", styled_width(markers));
    add_wrapped(layout, markers, &spaces, text, line, by_words);
    styled_deinit(markers);
    *markers = spaces;
}

/* Frees the safe text. */
static struct styled styled_of(int look, char *text) {
    AUTO_FREE char *safe = text;
    struct styled styled = {0};
    styled_take(&styled, look, text_untabbed(planlatch_text_of(safe)));
    return styled;
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

/* Moves a wrap to the start of the name that it would cut, unless that is a long one. */
static size_t before_word(const struct styled *text, size_t start, size_t end) {
    const char *bytes = text->text.data;
    size_t at = end;
    while (at > start && is_in_word(bytes[at]) && is_in_word(bytes[at - 1]))
        at--;
    /* Each space at a wrap is a symbol, so a row must not end in a run of them. */
    bool follows_spaces = at > start + 1 && bytes[at - 1] == ' ' && bytes[at - 2] == ' ';
    return at - start > (end - start) / 2 && !follows_spaces ? at : end;
}

static void add_code_rows(struct layout *layout, const struct styled *first,
                          const struct styled *later, const struct styled *text, int line,
                          bool keeps_words) {
    size_t next = 0;
    do {
        size_t start = next;
        const struct styled *margin = start ? later : first;
        size_t end = styled_wrap(text, &next, layout->columns - styled_width(margin), false);
        if (keeps_words && next == end && end < text->text.length)
            next = end = before_word(text, start, end);
        AUTO_STYLED struct styled row = {0};
        bool leads = start && text->text.data[start] == ' ';
        bool trails =
            end < text->text.length && end > start + leads && text->text.data[end - 1] == ' ';
        styled_add(&row, TONE_FAINT, leads ? SAFE_SPACE : "");
        styled_add_part(&row, text, start + leads, end - trails);
        styled_add(&row, TONE_FAINT, trails ? SAFE_SPACE : "");
        add_row_of(layout, margin, &row, 0, row.text.length, line);
    } while (next < text->text.length);
}

void layout_add_code(struct layout *layout, const struct styled *margin, const char *lead, int look,
                     struct planlatch_text code, int line) {
    AUTO_STYLED struct styled body = styled_of(look, alloc_string(code));
    AUTO_STYLED struct styled first = {0};
    AUTO_STYLED struct styled later = {0};
    styled_add_part(&first, margin, 0, margin->text.length);
    styled_add(&first, TONE_FAINT, lead);
    styled_repeat(&later, TONE_PLAIN, " ", styled_width(&first) - 2);
    styled_add(&later, TONE_FAINT, "↪ ");
    add_code_rows(layout, &first, &later, &body, line, false);
}

void layout_add_indented_code(struct layout *layout, const struct styled *first,
                              const struct styled *later, const struct styled *text, int line) {
    int indent = (int)strspn(buffer_text(&text->text).data, " "),
        most = (layout->columns - styled_width(later)) / 3;
    AUTO_STYLED struct styled indented = {0};
    styled_add_part(&indented, later, 0, later->text.length);
    styled_repeat(&indented, TONE_PLAIN, " ", indent < most ? indent : most);
    styled_add(&indented, TONE_FAINT, "↪ ");
    add_code_rows(layout, first, &indented, text, line, true);
}

void layout_add_text(struct layout *layout, int margin_look, const char *margin, int look,
                     struct planlatch_text text) {
    AUTO_STYLED struct styled body = styled_of(look, safe_block(text));
    AUTO_STYLED struct styled front = {0};
    styled_add(&front, margin_look, margin);
    layout_add_styled(layout, &front, &body, 0, true);
}

void layout_add_line(struct layout *layout, int look, const char *text) {
    layout_add_text(layout, TONE_PLAIN, "", look, planlatch_text_of(text));
}

void layout_add_words(struct layout *layout, int look, const char *label,
                      struct planlatch_text text) {
    layout_add_text(layout, look, "┃ ", look | LOOK_BOLD, planlatch_text_of(label));
    layout_add_text(layout, look, "┃ ", TONE_PLAIN, text);
}

void layout_add_source(struct layout *layout, struct planlatch_text text) {
    AUTO_STYLED struct styled source = styled_of(TONE_PLAIN, safe_source(text));
    size_t next = 0;
    for (int line = 1; next < source.text.length; line += source.text.data[next - 1] == '\n') {
        size_t start = next, end = styled_wrap(&source, &next, layout->columns, true);
        add_row_of(layout, &(struct styled){0}, &source, start, end, line);
    }
}

int layout_diff_tone(const struct diff_line *line) {
    switch (line->mark) {
    case '+':
        return TONE_GOOD;
    case '-':
        return TONE_BAD;
    case PATCH_HUNK:
        return TONE_ACCENT;
    case PATCH_STRAY:
        return TONE_WARNING;
    default:
        return TONE_PLAIN;
    }
}

struct styled layout_diff_text(const struct diff_line *line, const struct diff_line *partner,
                               char *(*make_safe)(const struct diff_line *line)) {
    struct styled text = styled_of(layout_diff_tone(line), make_safe(line));
    if (partner == line)
        return text;
    AUTO_STYLED struct styled other = styled_of(TONE_PLAIN, make_safe(partner));
    /* Where a tab took the place of spaces, or the reverse, only its symbol shows the change. */
    if (planlatch_text_equal(buffer_text(&text.text), buffer_text(&other.text))) {
        AUTO_FREE char *own = make_safe(line);
        styled_deinit(&text);
        return styled_of(layout_diff_tone(line), safe_line(planlatch_text_of(own)));
    }
    json_auto_t *pieces = word_diff_pieces(text.text.data, other.text.data);
    for (size_t i = 0, at = 0; i < json_array_size(pieces); i++)
        for (size_t end = at + json_string_length(json_array_get(pieces, i)); at < end; at++)
            text.looks.data[at] |= i % 2 ? LOOK_REVERSE : 0;
    return text;
}

static void add_diff_line(struct layout *layout, const struct diff_line *line,
                          const struct diff_line *partner, int number) {
    int tone = layout_diff_tone(line);
    size_t first = layout->count;
    AUTO_STYLED struct styled body = layout_diff_text(line, partner, safe_diff_line);
    AUTO_STYLED struct styled mark = {0};
    AUTO_STYLED struct styled wrap_mark = {0};
    styled_add(&mark, tone, (const char[]){line->mark, ' ', '\0'});
    styled_add(&wrap_mark, tone, "↪ ");
    add_wrapped(layout, &mark, &wrap_mark, &body, 0, true);
    for (size_t i = first; i < layout->count; i++) {
        layout->entries[i].line = number;
        layout->entries[i].old_line = line->old_number;
    }
}

static void add_fold(struct layout *layout, size_t *folded) {
    if (!*folded)
        return;
    AUTO_FREE char *text = alloc_format("%zu unchanged line%s", *folded, *folded == 1 ? "" : "s");
    layout_add_text(layout, TONE_FAINT, "⋯ ", TONE_FAINT, planlatch_text_of(text));
    *folded = 0;
}

/* A flag for each line from 0 to `last`. Free it. */
static bool *commented_lines(const json_t *comments, size_t last) {
    bool *commented = alloc_zeroed(last + 1, sizeof *commented);
    for (size_t i = 0; i < json_array_size(comments); i++) {
        struct comment comment = comment_of(json_array_get(comments, i));
        size_t start = (size_t)comment.start_line, end = (size_t)comment.end_line;
        if (start <= end && end <= last)
            memset(commented + start, true, end - start + 1);
    }
    return commented;
}

void layout_add_diff(struct layout *layout, const struct diff *diff, enum diff_style style,
                     const json_t *old_comments, const json_t *new_comments) {
    AUTO_FREE bool *old_commented = commented_lines(old_comments, diff->count);
    AUTO_FREE bool *new_commented = commented_lines(new_comments, diff->count);
    AUTO_FREE size_t *partners = word_diff_partners(diff);
    size_t folded = 0;
    if (diff->is_rough)
        layout_add_line(layout, TONE_FAINT, DIFF_ROUGH_NOTICE);
    for (size_t i = 0; i < diff->count; i++) {
        const struct diff_line *line = &diff->lines[i];
        if (style == DIFF_FOLDED && !diff_is_near_change(diff, i) &&
            !old_commented[line->old_number] && !new_commented[line->new_number]) {
            folded++;
            continue;
        }
        add_fold(layout, &folded);
        add_diff_line(layout, line, &diff->lines[partners[i]],
                      style == DIFF_FOLDED ? line->new_number : line->old_number);
    }
    add_fold(layout, &folded);
}

void layout_mark_comment(struct layout *layout, size_t first, const json_t *comment) {
    for (; first < layout->count; first++)
        layout->entries[first].comment = comment;
}

void layout_add_comment(struct layout *layout, const json_t *comment, int look, const char *label) {
    AUTO_FREE char *lines = word_comment_lines(comment);
    AUTO_FREE char *heading = alloc_format("%s, on %s", label, lines);
    size_t first = layout->count;
    layout_add_words(layout, look, heading, comment_of(comment).text);
    layout_mark_comment(layout, first, comment);
}

static int by_end_line(const void *a, const void *b) {
    return comment_of(*(const json_t *const *)a).end_line -
           comment_of(*(const json_t *const *)b).end_line;
}

/* The rows are listed anew, with each comment before the first row that is past it, or that follows
 * its last line. Their text stays where it is. */
void layout_insert_comments(struct layout *layout, const json_t *comments, bool of_old,
                            const char *label) {
    size_t count = json_array_size(comments), rows = layout->count, row = 0;
    if (!count)
        return;
    AUTO_FREE const json_t **sorted = alloc_zeroed(count, sizeof(const json_t *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = json_array_get(comments, i);
    qsort(sorted, count, sizeof(const json_t *), by_end_line);
    AUTO_FREE struct layout_entry *entries = TAKE(layout->entries);
    layout->count = layout->capacity = 0;
    int reached = 0;
    for (size_t i = 0; i < count; i++) {
        for (int end = comment_of(sorted[i]).end_line; row < rows; row++) {
            int line = of_old ? entries[row].old_line : entries[row].line;
            if (line ? line > end : reached >= end)
                break;
            reached = line ? line : reached;
            add_entry(layout, entries[row]);
        }
        layout_add_comment(layout, sorted[i], of_old ? TONE_ACCENT : TONE_WARNING, label);
    }
    while (row < rows)
        add_entry(layout, entries[row++]);
}
