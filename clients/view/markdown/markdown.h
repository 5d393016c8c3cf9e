/* cmark-gfm's parser with tables, for use on any thread and with a limit on its memory. */
#pragma once

#include "proto/support/cleanup.h"
#include <cmark-gfm.h>
#include <planlatch/value.h>

#define MARKDOWN_MEMORY_MAX ((size_t)64 << 20)

struct markdown {
    /* NULL if parsing needed more than MARKDOWN_MEMORY_MAX. The tree is only for reading, by
     * functions that allocate nothing: cmark_iter_new does. */
    cmark_node *root;
    struct markdown_allocation *allocations;
};

#define AUTO_MARKDOWN CLEANUP(markdown_deinit)

struct markdown markdown_parse(struct planlatch_text text);
void markdown_deinit(struct markdown *markdown);
