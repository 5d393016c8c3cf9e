/* A scan for headings, not a Markdown parser: the daemon must stay linear on any input. */
#include "summary.h"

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

/* The rest of a plan after its YAML front matter, whose last line would pass for a heading. */
static struct planlatch_text skip_front_matter(struct planlatch_text plan) {
    struct planlatch_text rest = plan, line;
    if (!planlatch_text_next_line(&rest, &line) ||
        !planlatch_text_is(planlatch_text_trim(line), "---"))
        return plan;
    while (planlatch_text_next_line(&rest, &line) && !planlatch_text_is_blank(line))
        if (planlatch_text_is(planlatch_text_trim(line), "---"))
            return rest;
    return plan;
}

static struct planlatch_text first_heading(struct planlatch_text rest) {
    struct planlatch_text raw, above = {0}, fence = {0};
    while (planlatch_text_next_line(&rest, &raw)) {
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
    struct planlatch_text heading = first_heading(skip_front_matter(plan));
    return summary_of_plain(heading.length ? heading : plan);
}

struct planlatch_text text_cut(struct planlatch_text text, size_t bytes_max) {
    if (text.length <= bytes_max)
        return text;
    text.length = bytes_max;
    while (text.length && (text.data[text.length] & 0xC0) == 0x80)
        text.length--;
    return text;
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
