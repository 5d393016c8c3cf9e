#include "table.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "output.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

#define GAP 2
#define WIDEST_ON_TERMINAL 24
#define WIDEST_ELSEWHERE 128
#define WANTED_FOR_LAST 20
#define NARROWEST 8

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

static struct table_cell cell_of(const json_t *record, enum column column) {
    json_int_t revision = fields_peek_integer(record, "revision");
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
    struct table_cell cell = cell_of(record, column);
    table_add(table, cell.tone, cell.text);
}

void table_add_heading(struct table *table, const char *heading) {
    table_add(table, TONE_STRONG, alloc_format("%s", heading));
    table->columns++;
}

static int width_of_column(const struct table *table, size_t column) {
    int widest = 0;
    for (size_t i = column; i < table->count; i += table->columns) {
        int width = text_width(table->cells[i].text);
        widest = width > widest ? width : widest;
    }
    return widest;
}

/* The first column has ids, which are of no use when cut. */
static int *measure(const struct table *table) {
    size_t last = table->columns - 1;
    int *widths = alloc_zeroed(table->columns, sizeof *widths);
    int left = output_columns(), cap = left ? WIDEST_ON_TERMINAL : WIDEST_ELSEWHERE;
    for (size_t column = 0; column < last; column++) {
        int width = width_of_column(table, column);
        widths[column] = column && column != table->wide_column && width > cap ? cap : width;
        left -= widths[column] + GAP;
    }
    widths[last] = width_of_column(table, last);
    if (!output_columns())
        return widths;
    for (; left < widths[last] && left < WANTED_FOR_LAST && last > 1; left++) {
        size_t widest = 1;
        for (size_t column = 2; column < last; column++)
            widest =
                column != table->wide_column && widths[column] >= widths[widest] ? column : widest;
        if (widths[widest] <= NARROWEST)
            break;
        widths[widest]--;
    }
    widths[last] = left < NARROWEST ? NARROWEST : left;
    return widths;
}

static int by_text(const void *first, const void *second) {
    return strcmp(**(char *const *const *)first, **(char *const *const *)second);
}

static size_t length_shared(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

static size_t character_before(const char *text, size_t at) {
    while (at && (text[--at] & 0xC0) == 0x80)
        continue;
    return at;
}

/* Where to start a text, so that the byte at `wanted` shows. What follows it comes first. */
static size_t start_to_show(const char *text, size_t wanted, int columns) {
    int used;
    if (wanted < text_fit(text, strlen(text), columns - 1, &used))
        return 0;
    size_t start = character_before(text, wanted + 1);
    for (int i = 0; start && i < columns / 3 && isalnum((unsigned char)text[start - 1]); i++)
        start--;
    while (start && text_width(text + character_before(text, start)) < columns)
        start = character_before(text, start);
    return start;
}

void table_keep_apart(struct table *table, size_t column, int columns) {
    AUTO_FREE char ***long_ones = alloc_zeroed(table->count, sizeof *long_ones);
    size_t count = 0;
    for (size_t i = column; i < table->count; i += table->columns)
        if (text_width(table->cells[i].text) > columns)
            long_ones[count++] = &table->cells[i].text;
    qsort(long_ones, count, sizeof *long_ones, by_text);
    for (size_t first = 0, end = 0, with_last = 0; first < count; first = end) {
        const char *text = *long_ones[first];
        while (end < count && strcmp(*long_ones[end], text) == 0)
            end++;
        size_t with_next = end < count ? length_shared(text, *long_ones[end]) : 0;
        size_t start = start_to_show(text, with_next > with_last ? with_next : with_last, columns);
        with_last = with_next;
        for (size_t i = first; start && i < end; i++) {
            AUTO_FREE char *whole = *long_ones[i];
            *long_ones[i] = alloc_format("…%s", whole + start);
        }
    }
}

void table_print(struct table *table) {
    AUTO_FREE int *widths = measure(table);
    for (size_t column = 1; column + 1 < table->columns; column++)
        table_keep_apart(table, column, widths[column]);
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
