/* A change to a file, as the `detail` of a permission prompt in the format "diff". */
#pragma once

#include "clients/base/text/buffer.h"

/* Whether a text is empty or ends with a line break. */
bool edit_detail_ends_line(struct planlatch_text text);

/* False if it is absent, or has a BOM or one of the signs that stand for line breaks here. */
bool edit_detail_is_exact(struct planlatch_text text);

/* The two lines that name the file. A line break in a name stays on its line. */
void edit_detail_add_paths(struct buffer *out, struct planlatch_text old,
                           struct planlatch_text new);

/* Every line of both texts, under `heading`. An absent `old` stands for a new file. */
json_t *edit_detail_of(struct planlatch_text path, const char *heading, struct planlatch_text old,
                       struct planlatch_text new);

/* For a whole file's texts: only the lines near a change, each run under its line numbers. */
json_t *edit_detail_in_hunks(struct planlatch_text path, const char *heading,
                             struct planlatch_text old, struct planlatch_text new);
