#include "detail.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "safe_text.h"

#include <string.h>

/* Where a unified diff is being read. A removed "-- a" and an added "++ b" look like the names of a
 * file, so only the place tells them apart. */
struct diff_reader {
    bool is_in_hunk;
    long old_left, new_left; /* as the hunk's heading counts them; below 0 if it does not */
};

static long count_in(const char *heading, const char *opening) {
    const char *range = strstr(heading, opening);
    if (!range)
        return -1;
    const char *number = range + strlen(opening);
    size_t digits = strspn(number, "0123456789");
    return !digits ? -1 : number[digits] == ',' ? strtol(number + digits + 1, NULL, 10) : 1;
}

static const char *after_line(const char *text) {
    text = strchrnul(text, '\n');
    return text + (*text != '\0');
}

/* `line` runs on to the end of the diff. */
static bool starts_next_file(const struct diff_reader *reader, const char *line) {
    if (!string_after(line, "--- ") || !string_after(after_line(line), "+++ "))
        return false;
    bool ends_hunk = reader->old_left == 1 && reader->new_left == 1;
    return reader->old_left < 0 || (!ends_hunk && string_after(after_line(after_line(line)), "@@"));
}

static const char *read_mark(struct diff_reader *reader, const char *line) {
    if (line[0] == '@') {
        AUTO_FREE char *heading = alloc_check(strndup(line, strcspn(line, "\n")));
        *reader = (struct diff_reader){true, count_in(heading, "@@ -"), count_in(heading, " +")};
        return "@";
    }
    if ((!reader->old_left && !reader->new_left) || starts_next_file(reader, line))
        reader->is_in_hunk = false;
    if (!reader->is_in_hunk && (string_after(line, "--- ") || string_after(line, "+++ ")))
        return "file";
    if (!strchr("+- \n", line[0]))
        return "";
    if (!reader->is_in_hunk && strchr("+-", line[0]))
        *reader = (struct diff_reader){true, -1, -1};
    reader->old_left -= reader->old_left > 0 && line[0] != '+';
    reader->new_left -= reader->new_left > 0 && line[0] != '-';
    return line[0] == '+' ? "+" : line[0] == '-' ? "-" : "";
}

json_t *detail_lines(const json_t *record) {
    const json_t *ask = json_object_get(record, "ask");
    struct planlatch_text preview = fields_peek(record, "preview");
    bool is_diff = preview.length || fields_is(ask, "format", "diff");
    AUTO_FREE char *safe = safe_command(preview.length ? preview : fields_peek(ask, "detail"));
    struct diff_reader reader = {0};
    json_t *lines = json_array();
    for (char *line = safe; *line; line += after_line(line) - line) {
        /* A diff's first column is no blank of the file's. */
        if (is_diff && string_after(line, SAFE_SPACE)) {
            line += strlen(SAFE_SPACE) - 1;
            *line = ' ';
        }
        json_array_append_new(lines, json_pack("{ss% ss}", "text", line, strcspn(line, "\n"),
                                               "mark", is_diff ? read_mark(&reader, line) : ""));
    }
    return lines;
}
