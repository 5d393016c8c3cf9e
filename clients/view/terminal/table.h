/* Aligned columns. The last takes what is left of the terminal, and the widest of the others give
 * way to it. */
#pragma once

#include "clients/view/wording.h"
#include "proto/support/cleanup.h"

struct table_cell {
    char *text; /* safe, and owned */
    enum tone tone;
};

/* What the commands and the terminal inbox list of an item, a session or a prompt outcome. */
enum column {
    COLUMN_STATE,
    COLUMN_KIND,
    COLUMN_PROJECT,
    COLUMN_BRANCH,
    COLUMN_AGENT,
    COLUMN_HOST,
    COLUMN_TITLE,
    COLUMN_REVISION,
    COLUMN_AGE,
    COLUMN_COUNT,
};

struct table {
    size_t columns;
    size_t wide_column; /* is as wide as its cells, like the first */
    struct table_cell *cells;
    size_t count, capacity;
};

#define AUTO_TABLE CLEANUP(table_deinit)

void table_deinit(struct table *table);

/* Adds the next cell, row by row. Takes over `text`, which must be safe. */
void table_add(struct table *table, enum tone tone, char *text);

/* The same for what a record has in a column, or "-". */
void table_add_of(struct table *table, const json_t *record, enum column column);

/* Adds a column, before any row. */
void table_add_heading(struct table *table, const char *heading);

/* A column's texts that would look the same when cut to so many columns lose their starts instead,
 * as two long branches may. table_print does this by itself. */
void table_keep_apart(struct table *table, size_t column, int columns);
void table_print(struct table *table);
