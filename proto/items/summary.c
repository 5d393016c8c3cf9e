/* A scan for headings, not a Markdown parser: the daemon must stay linear on any input. */
#include "summary.h"

#include "proto/fields.h"
#include "proto/support/cleanup.h"

#include <ctype.h>
#include <string.h>

#define SUMMARY_CHARACTERS 200

static size_t leading(struct planlatch_text line, char mark) {
    size_t count = 0;
    while (count < line.length && line.data[count] == mark)
        count++;
    return count;
}

static bool is_gap(char byte) {
    return byte == ' ' || byte == '\t';
}

/* The text of "## Title ##", or nothing. */
static struct planlatch_text hash_heading(struct planlatch_text line) {
    size_t level = leading(line, '#');
    /* A no-break space is easily typed after "#", and looks no different. */
    bool no_break = line.length > level + 2 && memcmp(line.data + level, "\xC2\xA0", 2) == 0;
    if (level < 1 || level > 6 || level == line.length || !(no_break || is_gap(line.data[level])))
        return (struct planlatch_text){0};
    size_t end = line.length;
    while (line.data[end - 1] == '#')
        end--;
    if (!is_gap(line.data[end - 1]))
        end = line.length; /* as in "# Port to C#" */
    size_t start = no_break ? level + 2 : level;
    return planlatch_text_trim((struct planlatch_text){line.data + start, end - start});
}

static bool is_underline(struct planlatch_text line) {
    return line.length && (leading(line, '=') == line.length || leading(line, '-') == line.length);
}

/* Backticks that come again on the line are inline code. */
static bool opens_fence(struct planlatch_text line, size_t marks) {
    return marks >= 3 &&
           (line.data[0] == '~' || !memchr(line.data + marks, '`', line.length - marks));
}

static bool is_list_item(struct planlatch_text line) {
    size_t digits = 0;
    while (digits < line.length && line.data[digits] >= '0' && line.data[digits] <= '9')
        digits++;
    return digits + 1 < line.length && is_gap(line.data[digits + 1]) && line.data[digits] &&
           strchr(digits ? ".)" : "-*+>", line.data[digits]);
}

static bool starts_with_key(struct planlatch_text line) {
    size_t end = 0;
    while (end < line.length &&
           (isalnum(line.data[end] & 0xFF) || line.data[end] == '_' || line.data[end] == '-'))
        end++;
    return end && end < line.length && line.data[end] == ':';
}

struct lines {
    struct planlatch_text rest;
    bool end_in_cr;
};

/* CR ends lines only in a text that has no LF. */
static struct lines lines_of(struct planlatch_text text) {
    return (struct lines){text, text.length && !memchr(text.data, '\n', text.length) &&
                                    memchr(text.data, '\r', text.length)};
}

static bool next_line(struct lines *lines, struct planlatch_text *line) {
    struct planlatch_text *rest = &lines->rest;
    const char *end = lines->end_in_cr ? memchr(rest->data, '\r', rest->length) : NULL;
    if (!end)
        return planlatch_text_next_line(rest, line);
    *line = (struct planlatch_text){rest->data, (size_t)(end - rest->data)};
    *rest = (struct planlatch_text){end + 1, rest->length - line->length - 1};
    return true;
}

/* With no key under it, a first `---` is a rule. */
int text_front_matter_lines(struct planlatch_text plan) {
    struct lines lines = lines_of(plan);
    struct planlatch_text line;
    for (int count = 1; next_line(&lines, &line); count++) {
        bool is_edge = line.length && !is_gap(line.data[0]) &&
                       planlatch_text_is(planlatch_text_trim(line), "---");
        if (count == 1 ? !is_edge : count == 2 && !starts_with_key(line))
            return 0;
        if (count > 1 && is_edge)
            return count;
    }
    return 0;
}

static struct planlatch_text skip_front_matter(struct planlatch_text plan) {
    struct lines lines = lines_of(plan);
    struct planlatch_text line;
    for (int left = text_front_matter_lines(plan); left > 0; left--)
        next_line(&lines, &line);
    return lines.rest;
}

static struct planlatch_text first_heading(struct planlatch_text body) {
    struct lines lines = lines_of(body);
    struct planlatch_text raw, above = {0}, fence = {0};
    while (next_line(&lines, &raw)) {
        struct planlatch_text line = planlatch_text_trim(raw);
        size_t fence_length = leading(line, '`') + leading(line, '~');
        if (fence.length) {
            if (leading(line, fence.data[0]) == line.length && line.length >= fence.length)
                fence.length = 0;
        } else if (opens_fence(line, fence_length)) {
            fence = (struct planlatch_text){line.data, fence_length};
            above.length = 0;
        } else if (leading(raw, ' ') < 4 && !leading(raw, '\t')) {
            struct planlatch_text heading = is_underline(line) ? above : hash_heading(line);
            if (heading.length)
                return heading;
            above = is_underline(line) || is_list_item(line) ? (struct planlatch_text){0} : line;
        }
    }
    return (struct planlatch_text){0};
}

struct planlatch_text summary_of(struct planlatch_text plan) {
    struct planlatch_text body = skip_front_matter(plan), heading = first_heading(body);
    return summary_of_plain(heading.length ? heading : planlatch_text_is_blank(body) ? plan : body);
}

struct planlatch_text summary_better_title(struct planlatch_text summary,
                                           struct planlatch_text plan) {
    summary = planlatch_text_trim(summary);
    if (!summary.length || !(is_list_item(summary) || memchr(summary.data, '\n', summary.length)))
        return (struct planlatch_text){0};
    return summary_of_plain(first_heading(skip_front_matter(plan)));
}

struct planlatch_text summary_title(const json_t *record) {
    return fields_peek(record, json_object_get(record, "title") ? "title" : "summary");
}

json_t *text_with_line_feeds(const json_t *json) {
    struct planlatch_text line, text = planlatch_text_of_json(json);
    struct lines lines = lines_of(text);
    if (!lines.end_in_cr)
        return json_incref((json_t *)json);
    AUTO_FREE char *copy = malloc(text.length + 1);
    for (char *end = copy; end && next_line(&lines, &line); *end++ = '\n')
        end = mempcpy(end, line.data, line.length);
    return json_stringn_nocheck(copy, text.length);
}

struct planlatch_text summary_of_plain(struct planlatch_text text) {
    struct planlatch_text summary = planlatch_text_trim(text);
    if (!summary.length)
        return (struct planlatch_text){0};

    size_t length = 0;
    for (size_t characters = 0; length < summary.length; length++) {
        char byte = summary.data[length];
        bool starts_character = (byte & 0xC0) != 0x80;
        if (byte == '\r' || byte == '\n' ||
            (starts_character && characters++ == SUMMARY_CHARACTERS))
            break;
    }
    return planlatch_text_trim((struct planlatch_text){summary.data, length});
}
