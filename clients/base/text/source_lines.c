#include "source_lines.h"

struct source_lines source_lines_of(struct planlatch_text text) {
    struct source_lines lines = {.rest = text};
    for (size_t at = 0; at < text.length && !lines.has_bare_lf; at++)
        lines.has_bare_lf = text.data[at] == '\n' && (!at || text.data[at - 1] != '\r');
    return lines;
}

bool source_lines_keep_cr(const struct source_lines *lines, const char *cr) {
    return lines->has_bare_lf && cr > lines->rest.data && cr[-1] == '\\';
}

struct planlatch_text source_lines_next(struct source_lines *lines) {
    struct source_lines before = *lines;
    struct planlatch_text line = {0};
    if (!planlatch_text_next_line(&lines->rest, &line))
        return line;
    const char *end = line.data + line.length;
    line.length += end < lines->rest.data && *end == '\r' && source_lines_keep_cr(&before, end);
    return line;
}
