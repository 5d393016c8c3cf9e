#include "quote.h"

#include "patch.h"
#include "proto/fields.h"

#include <stdlib.h>

struct quote_source quote_source_of(const json_t *file, bool is_old) {
    const struct patch_reader start = {.rest = fields_peek(file, "patch")};
    struct diff_line line;
    size_t count = 1;
    for (struct patch_reader reader = start; patch_next(&reader, &line);)
        count++;
    struct quote_source source = {calloc(count, sizeof *source.lines), 0};
    for (struct patch_reader reader = start; source.lines && patch_next(&reader, &line);) {
        int number = is_old ? line.old_number : line.new_number;
        if (number > (source.count ? source.lines[source.count - 1].number : 0))
            source.lines[source.count++] = (struct quote_line){number, line.text};
    }
    return source;
}

static size_t first_from(const struct quote_source *source, int number) {
    size_t low = 0;
    for (size_t high = source->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (source->lines[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

json_t *quote_of(const struct quote_source *source, const struct comment *comment) {
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    int last = comment->start_line - 1;
    for (size_t i = first_from(source, comment->start_line);
         i < source->count && source->lines[i].number <= comment->end_line; i++) {
        const struct quote_line *line = &source->lines[i];
        fputs(line->number > last + 1 ? QUOTE_GAP : "", out);
        fwrite(line->text.data, 1, line->text.length, out);
        fputc('\n', out);
        last = line->number;
    }
    fputs(ftell(out) && last < comment->end_line ? QUOTE_GAP : "", out);
    json_t *quote = fclose(out) == 0 && length ? json_stringn(text, length) : NULL;
    free(text);
    return quote;
}
