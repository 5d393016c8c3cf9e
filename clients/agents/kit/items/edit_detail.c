#include "edit_detail.h"

#include "clients/base/text/diff.h"

#include <string.h>

static void add_spelled_out(struct buffer *out, struct planlatch_text text, char byte,
                            const char *symbol) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == byte)
            buffer_add_string(out, symbol);
        else
            buffer_add(out, (struct planlatch_text){text.data + i, 1});
    }
}

bool edit_detail_ends_line(struct planlatch_text text) {
    return !text.length || text.data[text.length - 1] == '\n';
}

bool edit_detail_is_exact(struct planlatch_text text) {
    static const char *const marks[] = {"␍", "␊", "\xEF\xBB\xBF"};
    for (size_t i = 0; text.data && i < COUNT_OF(marks); i++)
        if (memmem(text.data, text.length, marks[i], strlen(marks[i])))
            return false;
    return text.data != NULL;
}

/* A diff of lines is blind to CR and to the last line break, and an edit may change just those. */
static void add_comparable(struct buffer *out, struct planlatch_text text, bool shows_last_break) {
    add_spelled_out(out, text, '\r', "␍");
    if (shows_last_break && text.length)
        buffer_add_string(out, "\n");
}

static void add_path(struct buffer *out, const char *mark, struct planlatch_text path) {
    buffer_add_string(out, mark);
    add_spelled_out(out, path, '\n', "␊");
    buffer_add_string(out, "\n");
}

void edit_detail_add_paths(struct buffer *out, struct planlatch_text old,
                           struct planlatch_text new) {
    add_path(out, "--- ", old);
    add_path(out, "+++ ", new);
}

typedef void diff_writer(struct buffer *out, const struct diff *diff, const char *heading);

static void add_lines(struct buffer *out, const struct diff *diff, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        buffer_add(out, (struct planlatch_text){&diff->lines[i].mark, 1});
        buffer_add(out, diff->lines[i].text);
        buffer_add_string(out, "\n");
    }
}

static void add_whole(struct buffer *out, const struct diff *diff, const char *heading) {
    buffer_add_format(out, "@@ %s @@\n", heading);
    add_lines(out, diff, 0, diff->count);
}

static void add_hunks(struct buffer *out, const struct diff *diff, const char *heading) {
    int old_before = 0, new_before = 0;
    for (size_t from = 0, to = 0; from < diff->count; from = to) {
        bool is_shown = diff_is_near_change(diff, from);
        int old_count = 0, new_count = 0;
        for (; to < diff->count && diff_is_near_change(diff, to) == is_shown; to++) {
            old_count += diff->lines[to].mark != '+';
            new_count += diff->lines[to].mark != '-';
        }
        if (is_shown) {
            buffer_add_format(out, "@@ -%d,%d +%d,%d @@ %s\n", old_before + (old_count > 0),
                              old_count, new_before + (new_count > 0), new_count, heading);
            add_lines(out, diff, from, to);
        }
        old_before += old_count;
        new_before += new_count;
    }
}

static json_t *written_by(diff_writer *add, struct planlatch_text path, const char *heading,
                          struct planlatch_text old, struct planlatch_text new) {
    AUTO_BUFFER struct buffer before = {0};
    AUTO_BUFFER struct buffer after = {0};
    bool last_break_changes =
        old.length && new.length &&edit_detail_ends_line(old) != edit_detail_ends_line(new);
    add_comparable(&before, old, last_break_changes);
    add_comparable(&after, new, last_break_changes);
    AUTO_DIFF struct diff diff = diff_of(buffer_text(&before), buffer_text(&after));

    AUTO_BUFFER struct buffer out = {0};
    edit_detail_add_paths(&out, old.data ? path : planlatch_text_of("/dev/null"), path);
    add(&out, &diff, heading);
    return planlatch_text_encode(buffer_text(&out));
}

json_t *edit_detail_of(struct planlatch_text path, const char *heading, struct planlatch_text old,
                       struct planlatch_text new) {
    return written_by(add_whole, path, heading, old, new);
}

json_t *edit_detail_in_hunks(struct planlatch_text path, const char *heading,
                             struct planlatch_text old, struct planlatch_text new) {
    return written_by(add_hunks, path, heading, old, new);
}
