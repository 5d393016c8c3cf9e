/* The columns that say where a table's rows are from: project, worktree and agent. */
#pragma once

#include "clients/view/terminal/table.h"

/* An array with each record's worktree, or NULL if none has one. Records that would look the same,
 * though their folders differ, get their folders instead. */
json_t *origin_worktrees(const json_t *records);

void origin_add_headings(struct table *table, const json_t *worktrees);
void origin_add_cells(struct table *table, const json_t *records, const json_t *worktrees,
                      size_t row);
