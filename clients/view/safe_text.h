/* Untrusted text, made fit to show. Control characters, escape sequences, direction overrides and
 * invisible characters become visible symbols, such as ␛ and <U+202E>. So does white space that
 * could pass for other white space or for none, such as ␣ for a no-break space. */
#pragma once

#include "clients/base/text/buffer.h"
#include "clients/base/text/diff.h"

#define SAFE_SPACE "␣"

/* For one line: line breaks, tabs and blanks at the end become symbols too. */
void safe_add_line(struct buffer *out, struct planlatch_text text);
char *safe_line(struct planlatch_text text);

/* The same, cut where it is longer than any screen. */
char *safe_label(struct planlatch_text text);

/* Keeps tabs and line breaks, with CRLF as LF, so that lines keep their numbers. */
char *safe_block(struct planlatch_text text);

/* The same, with the blanks at the end of each line as symbols. */
char *safe_source(struct planlatch_text text);

/* For what a tool would run or write: also marks each CR, tab and blank after a backslash, and
 * names each unusual space. */
char *safe_command(struct planlatch_text text);

/* safe_source for one line of a diff. Only a text's first line can start with a byte order mark. */
char *safe_diff_line(const struct diff_line *line);

/* These take text that is already safe. */
int text_width(const char *text);

/* How many bytes of whole characters, as a reader counts them, fit in so many columns. It
 * stops after a newline, and cuts into the first character only if even that is too wide. */
size_t text_fit(const char *text, size_t length, int columns, int *used);

/* Adds the text, cut with an ellipsis if it is wider than `columns`. Gives its width. */
int text_add_clipped(struct buffer *out, const char *text, int columns);

/* A copy with its tabs as spaces, to the next multiple of four columns as in Markdown. */
char *text_untabbed(struct planlatch_text text);
