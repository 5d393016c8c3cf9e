#include "table.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "output.h"
#include "proto/fields.h"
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

struct table_cell table_cell_of(const json_t *record, enum column column) {
    json_int_t revision = json_integer_value(json_object_get(record, "revision"));
    switch (column) {
    case COLUMN_STATE:
        return (struct table_cell){alloc_format("%s", word_state(record)), word_state_tone(record)};
    case COLUMN_KIND:
        return (struct table_cell){alloc_format("%s", word_kind(record)), TONE_PLAIN};
    case COLUMN_PROJECT:
        return (struct table_cell){word_project(record), TONE_ACCENT};
    case COLUMN_BRANCH:
        return (struct table_cell){word_or_dash(fields_peek(record, "branch")), TONE_FAINT};
    case COLUMN_AGENT:
        return (struct table_cell){word_or_dash(fields_peek(record, "agent")), TONE_PLAIN};
    case COLUMN_HOST:
        return (struct table_cell){word_or_dash(fields_peek(record, "host")), TONE_FAINT};
    case COLUMN_TITLE:
        return (struct table_cell){word_or_dash(word_title(record)), TONE_PLAIN};
    case COLUMN_REVISION:
        return (struct table_cell){revision ? alloc_format("%lld", revision) : alloc_format("-"),
                                   revision > 1 ? TONE_WARNING : TONE_FAINT};
    default:
        return (struct table_cell){word_age(record_created_at(record), planlatch_time_now()),
                                   TONE_FAINT};
    }
}

void table_add_of(struct table *table, const json_t *record, enum column column) {
    struct table_cell cell = table_cell_of(record, column);
    table_add(table, cell.tone, cell.text);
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
