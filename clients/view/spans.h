/* The inline half of document.h. */
#pragma once

#include "clients/base/buffer.h"

#include <cmark-gfm.h>

/* The spans of a node's children. *line starts at their first line and ends at their last. All that
 * they show is also added to `shown`. */
json_t *spans_of(cmark_node *node, int *line, struct buffer *shown);
