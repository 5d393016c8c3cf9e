/* Reads the JSON lines that another program adds to a file, such as an agent's transcript. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/framing.h>
#include <sys/types.h>

struct line_tail {
    char *path; /* NULL for none */
    off_t offset;
    struct planlatch_framer lines;
};

#define AUTO_LINE_TAIL CLEANUP(line_tail_deinit)

/* Starts at the present end of the file, which need not exist yet. `path` may be NULL. */
struct line_tail line_tail_at_end(const char *path);
void line_tail_deinit(struct line_tail *tail);

/* The next entry written since, among those whose line holds `needle`; NULL if there is none yet.
 */
json_t *line_tail_next(struct line_tail *tail, const char *needle);
