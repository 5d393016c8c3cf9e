/* merge.h's rule for a text. It goes by whole lines, since part of a line can say the opposite:
 * "delete it", "do not delete it". */
#pragma once

#include <planlatch/value.h>

/* A JSON string: `stored`, with the change from `before` to `after` made. Any may be absent. */
json_t *merge_text(struct planlatch_text stored, struct planlatch_text before,
                   struct planlatch_text after);
