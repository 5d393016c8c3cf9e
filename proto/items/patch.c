#include "patch.h"

#include <ctype.h>
#include <string.h>

/* So that a start and a count add up to an int. */
#define LINE_NUMBER_MAX 999999999

static bool skip(struct planlatch_text *text, const char *opening) {
    size_t length = strlen(opening);
    if (text->length < length || memcmp(text->data, opening, length) != 0)
        return false;
    *text = (struct planlatch_text){text->data + length, text->length - length};
    return true;
}

static bool starts_with(struct planlatch_text text, const char *opening) {
    return skip(&text, opening);
}

static struct planlatch_text take_line(struct planlatch_text *rest) {
    const char *end = memchr(rest->data, '\n', rest->length);
    struct planlatch_text line = {rest->data, end ? (size_t)(end - rest->data) : rest->length};
    size_t taken = line.length + (end != NULL);
    *rest = (struct planlatch_text){rest->data + taken, rest->length - taken};
    return line;
}

static bool take_number(struct planlatch_text *text, int *number) {
    const char *start = text->data;
    for (*number = 0; text->length && isdigit((unsigned char)*text->data); text->length--) {
        if (*number > LINE_NUMBER_MAX / 10)
            return false;
        *number = *number * 10 + (*text->data++ - '0');
    }
    return text->data > start;
}

static bool take_range(struct planlatch_text *text, const char *opening, int *first, int *count) {
    *count = 1;
    return skip(text, opening) && take_number(text, first) &&
           (!skip(text, ",") || take_number(text, count)) && (*first || !*count);
}

static bool start_hunk(struct patch_reader *reader, struct planlatch_text text) {
    struct patch_reader hunk = {.rest = reader->rest, .place = PATCH_AFTER_HUNK};
    if (!take_range(&text, "@@ -", &hunk.old_next, &hunk.old_left) ||
        !take_range(&text, " +", &hunk.new_next, &hunk.new_left) || !skip(&text, " @@"))
        return false;
    *reader = hunk;
    return true;
}

static bool read_hunk_line(struct patch_reader *reader, struct diff_line *line) {
    char mark = (char)(line->text.length ? line->text.data[0] : 0);
    bool is_old = mark == ' ' || mark == '-', is_new = mark == ' ' || mark == '+';
    if ((!is_old && !is_new) || (is_old && !reader->old_left) || (is_new && !reader->new_left))
        return false;
    reader->old_left -= is_old;
    reader->new_left -= is_new;
    *line = (struct diff_line){
        .mark = mark,
        .old_number = is_old ? reader->old_next++ : 0,
        .new_number = is_new ? reader->new_next++ : 0,
        .text = {line->text.data + 1, line->text.length - 1},
        .lacks_newline = skip(&reader->rest, "\\ No newline at end of file\n"),
    };
    return true;
}

static bool read_header(struct patch_reader *reader, struct planlatch_text text) {
    static const char *const openings[] = {"old mode ",
                                           "new mode ",
                                           "new file mode ",
                                           "deleted file mode ",
                                           "similarity index ",
                                           "rename from ",
                                           "rename to ",
                                           "index ",
                                           "--- ",
                                           "+++ ",
                                           NULL};
    /* A file that became a link, or the reverse, has two patches. */
    if (starts_with(text, "diff --git ")) {
        *reader = (struct patch_reader){.rest = reader->rest};
        return true;
    }
    if (reader->place == PATCH_IN_HEADER && planlatch_text_is(text, "GIT binary patch"))
        reader->place = PATCH_IN_BINARY;
    for (const char *const *each = openings; reader->place == PATCH_IN_HEADER && *each; each++)
        if (starts_with(text, *each))
            return true;
    return reader->place == PATCH_IN_BINARY;
}

bool patch_next(struct patch_reader *reader, struct diff_line *line) {
    if (!reader->rest.length)
        return false;
    *line = (struct diff_line){.text = take_line(&reader->rest)};
    if (read_hunk_line(reader, line))
        return true;
    line->mark = PATCH_HUNK;
    if (!start_hunk(reader, line->text))
        line->mark = (char)(read_header(reader, line->text) ? PATCH_HEADER : PATCH_STRAY);
    return true;
}
