/* A plan's lines. CRLF is just a line end, with one exception. Where other lines end in LF alone, a
 * CR after a backslash is part of its line, since a shell would not join that line to the next. */
#pragma once

#include <planlatch/value.h>

struct source_lines {
    struct planlatch_text rest;
    bool has_bare_lf;
};

struct source_lines source_lines_of(struct planlatch_text text);

/* Absent at the end. */
struct planlatch_text source_lines_next(struct source_lines *lines);

/* Whether the CR of a CRLF in `rest` is part of its line. */
bool source_lines_keep_cr(const struct source_lines *lines, const char *cr);
