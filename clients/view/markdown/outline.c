#include "outline.h"

#include <string.h>

/* cmark-gfm's work on each line grows with the depth of nesting, and with the square of its cells.
 */
#define NESTING_COLUMNS_MAX 128
#define PIPES_MAX 128

void outline_add_line(struct buffer *outline, struct planlatch_text line) {
    size_t start = outline->length;
    buffer_add(outline, line);
    buffer_add_string(outline, "\n");
    char *copy = outline->data + start;
    size_t markers_end = strspn(copy, " >-+*0123456789.)");
    int pipes = 0;
    for (size_t at = 0; at < line.length; at++) {
        bool is_kept;
        if (copy[at] == '|')
            is_kept = (!at || line.data[at - 1] != '\\') && ++pipes <= PIPES_MAX;
        else if (at >= markers_end)
            is_kept = strchr(" #=-:`~", copy[at]);
        else if (copy[at] == '*')
            is_kept = copy[at + 1] == ' ' || copy[at + 1] == '\n';
        else
            is_kept = at < NESTING_COLUMNS_MAX || copy[at] == '-';
        if (!is_kept)
            copy[at] = 'x';
    }
}
