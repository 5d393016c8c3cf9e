/* Aligned columns. The last takes what is left of the terminal; the others have a widest. */
#pragma once

#include "clients/view/wording.h"
#include "proto/support/cleanup.h"

struct table_cell {
    char *text;
    enum tone tone;
};

struct table {
    size_t columns;
    struct table_cell *cells;
    size_t count, capacity;
};

#define AUTO_TABLE CLEANUP(table_deinit)

void table_deinit(struct table *table);

/* Adds the next cell, row by row. Takes over `text`, which must be safe. */
void table_add(struct table *table, enum tone tone, char *text);

/* Adds a column, before any row. */
void table_add_heading(struct table *table, const char *heading);
void table_print(const struct table *table);
