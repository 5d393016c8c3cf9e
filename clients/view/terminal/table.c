#include "table.h"

#include "clients/view/safe_text.h"
#include "output.h"
#include "proto/support/alloc.h"

#include <limits.h>

#define GAP 2
#define WIDEST_ON_TERMINAL 24
#define WIDEST_ELSEWHERE 128
#define NARROWEST_LAST 20

void table_deinit(struct table *table) {
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i].text);
    free(table->cells);
}

void table_add(struct table *table, enum tone tone, char *text) {
    if (table->count == table->capacity) {
        table->capacity = table->capacity * 2 + 64;
        table->cells =
            alloc_check(reallocarray(table->cells, table->capacity, sizeof *table->cells));
    }
    table->cells[table->count].text = text;
    table->cells[table->count++].tone = tone;
}

void table_add_heading(struct table *table, const char *heading) {
    table_add(table, TONE_STRONG, alloc_format("%s", heading));
    table->columns++;
}

static int *measure(const struct table *table) {
    int *widths = alloc_zeroed(table->columns, sizeof *widths);
    int left = output_columns();
    for (size_t column = 0; column + 1 < table->columns; column++) {
        int widest = output_columns() ? WIDEST_ON_TERMINAL : WIDEST_ELSEWHERE;
        if (column == 0) /* an id, which is of no use when cut */
            widest = INT_MAX;
        for (size_t i = column; i < table->count; i += table->columns) {
            int width = text_width(table->cells[i].text);
            if (width > widths[column])
                widths[column] = width < widest ? width : widest;
        }
        left -= widths[column] + GAP;
    }
    widths[table->columns - 1] = !output_columns()       ? INT_MAX / 2
                                 : left < NARROWEST_LAST ? NARROWEST_LAST
                                                         : left;
    return widths;
}

void table_print(const struct table *table) {
    AUTO_FREE int *widths = measure(table);
    AUTO_BUFFER struct buffer clipped = {0};
    for (size_t i = 0; i < table->count; i++) {
        size_t column = i % table->columns;
        buffer_cut(&clipped, 0);
        int width = text_add_clipped(&clipped, table->cells[i].text, widths[column]);
        output_toned(table->cells[i].tone, clipped.data);
        if (column + 1 == table->columns)
            putchar('\n');
        else
            printf("%*s", widths[column] - width + GAP, "");
    }
}
