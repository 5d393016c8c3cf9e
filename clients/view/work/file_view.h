/* How every UI shows one file of a turn's work. The `char *` results are safe, and to be freed. */
#pragma once

#include "clients/base/text/diff.h"

/* Its hunks' headings and lines, and any stray line; without git's header. word_diff.h takes them.
 * If all of them end in CRLF they come without the CR, and file_view_facts says so. */
struct diff file_view_lines(const json_t *file);

/* One of those lines. Unlike a plan's, it shows a byte order mark. */
char *file_view_safe_line(const struct diff_line *line);

/* What a line with `lacks_newline` is followed by. */
#define FILE_VIEW_NO_NEWLINE "No line break at the end of the file"

/* What the lines do not show, such as "renamed from a.c, now executable". It may be empty. */
char *file_view_facts(const json_t *file);

/* "A", "M", "D" or "R". */
const char *file_view_letter(const json_t *file);

/* `read` is that of a draft, and may be NULL. */
bool file_view_is_read(const json_t *file, const json_t *read);
