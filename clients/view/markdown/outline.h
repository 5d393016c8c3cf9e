/* What cmark-gfm is given to find a plan's blocks in. */
#pragma once

#include "clients/base/text/buffer.h"

/* Adds a line, with a letter in place of each character that may not shape a block. So cmark-gfm
 * finds no link definitions, which it would drop and expand, and no HTML, emphasis or links, whose
 * parsing can take quadratic time. The line must be safe, with no tabs and no spaces at its end. */
void outline_add_line(struct buffer *outline, struct planlatch_text line);
