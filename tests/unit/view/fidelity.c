#include "fidelity.h"

#include "clients/view/markdown/document.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

#define MARKERS " \t>-+*0123456789.)"

static int integer(const json_t *object, const char *name) {
    return (int)json_integer_value(json_object_get(object, name));
}

static bool is_kind(const json_t *block, const char *kind) {
    return fields_is(block, "kind", kind);
}

void add_ink(struct buffer *ink, const char *text) {
    static const char *const skipped[] = {" ", "\t", "▏", "↪",      "␣",     "␉",
                                          "│", "─",  "┼", "\uFE0F", "\u200D"};
    buffer_add_string(ink, "");
    while (text && *text) {
        size_t length = 0;
        for (size_t i = 0; i < COUNT_OF(skipped); i++)
            if (strncmp(text, skipped[i], strlen(skipped[i])) == 0)
                length = strlen(skipped[i]);
        if (!length)
            buffer_add(ink, (struct planlatch_text){text, length = 1});
        text += length;
    }
}

static void add_spans(struct buffer *ink, const json_t *spans, int undrawn_styles) {
    for (size_t i = 0; i < json_array_size(spans); i++)
        if (!(integer(json_array_get(spans, i), "style") & undrawn_styles))
            add_ink(ink, fields_peek(json_array_get(spans, i), "text").data);
}

/* What a block shows of one of its lines. */
static void add_line_of_block(struct buffer *ink, const json_t *block, int line,
                              int undrawn_styles) {
    size_t i;
    const json_t *part;
    add_ink(ink, "");
    if (line == integer(block, "start")) {
        json_array_foreach (json_object_get(block, "nest"), i, part)
            if (json_is_true(json_object_get(part, "first")))
                add_ink(ink, fields_peek(part, "marker").data);
        add_ink(ink, fields_peek(block, "info").data);
        add_spans(ink, json_object_get(block, "spans"), undrawn_styles);
    }
    json_array_foreach (json_object_get(block, "lines"), i, part)
        if (integer(part, "line") == line)
            add_ink(ink, fields_peek(part, "text").data);
    json_array_foreach (json_object_get(block, "rows"), i, part) {
        const json_t *cells = json_object_get(part, "cells");
        for (size_t cell = 0; integer(part, "line") == line && cell < json_array_size(cells);
             cell++)
            add_spans(ink, json_array_get(cells, cell), undrawn_styles);
    }
}

static bool is_at_edge_of_word(char outside, char inside) {
    return !isalnum((unsigned char)outside) && !(outside && strchr("/\\_=", outside)) &&
           !strchr(" \t/\\", inside);
}

/* Stars at the edge of a word, backticks, and a link's brackets and repeated target. */
static void allow_inline_markup(const char *line, bool *optional) {
    for (size_t at = 0; line[at]; at++) {
        size_t stars = strspn(line + at, "*");
        if (stars) {
            char before = (char)(at ? line[at - 1] : 0), after = line[at + stars];
            if (stars <= 3 &&
                (is_at_edge_of_word(before, after) || is_at_edge_of_word(after, before)))
                memset(optional + at, true, stars);
            at += stars - 1;
        } else if (line[at] == '`' || (line[at] == '[' && (!at || !isalnum(line[at - 1] & 0xFF)))) {
            optional[at] = true;
        } else if (strncmp(line + at, "](", 2) == 0) {
            optional[at] = true;
            AUTO_BUFFER struct buffer before = {0};
            for (size_t i = 0; i < at; i++)
                buffer_add(&before, (struct planlatch_text){line + i, !strchr("*`", line[i])});
            for (size_t length = 1; line[at + 1 + length]; length++)
                if (line[at + 2 + length] == ')' && length <= before.length &&
                    memcmp(before.data + before.length - length, line + at + 2, length) == 0)
                    memset(optional + at, true, length + 3);
        }
    }
}

static void allow_run(const char *line, size_t at, const char *set, bool *optional) {
    memset(optional + at, true, strspn(line + at, set));
}

/* Flags the bytes of a line that may be missing from its block. */
static void allow_markup(const char *line, int number, const json_t *block, bool *optional) {
    int start = integer(block, "start");
    size_t after_markers = strspn(line, MARKERS);
    if (number > start)
        allow_run(line, 0, " \t>", optional);
    if (is_kind(block, "code")) {
        if (number == start || number == integer(block, "end"))
            allow_run(line, after_markers, line[after_markers] == '~' ? "~" : "`", optional);
    } else if (is_kind(block, "rule")) {
        const char *dashes = strstr(line, "---");
        if (dashes)
            allow_run(line, (size_t)(dashes - line), "-", optional);
    } else if (is_kind(block, "table") && number == start + 1) {
        allow_run(line, 0, " \t>|:-", optional);
    } else if (!is_kind(block, "source") && !is_kind(block, "front")) {
        allow_inline_markup(line, optional);
        size_t hashes = strspn(line + after_markers, "#");
        if (is_kind(block, "heading") && isblank((unsigned char)line[after_markers + hashes]))
            allow_run(line, after_markers, "#", optional);
        for (size_t at = 0; is_kind(block, "table") && line[at]; at++)
            optional[at] |= line[at] == '|' && (!at || line[at - 1] != '\\');
    }
}

/* Whether leaving out some of the optional bytes turns the line's ink into `shown`. */
static bool can_become(const char *line, const bool *optional, struct planlatch_text shown) {
    AUTO_FREE bool *reached = alloc_zeroed(shown.length + 1, sizeof *reached);
    reached[0] = true;
    for (size_t at = 0, size; line[at]; at += size) {
        for (size = 1; (line[at + size] & 0xC0) == 0x80;)
            size++;
        AUTO_FREE char *character = alloc_string((struct planlatch_text){line + at, size});
        AUTO_BUFFER struct buffer ink = {0};
        add_ink(&ink, character);
        for (size_t end = shown.length + 1; ink.length && end-- > 0;)
            reached[end] = (optional[at] && reached[end]) ||
                           (end >= size && reached[end - size] &&
                            memcmp(shown.data + end - size, ink.data, size) == 0);
    }
    return reached[shown.length];
}

char *fidelity_of_document(struct planlatch_text plan, const json_t *document) {
    AUTO_FREE char *safe = safe_block(plan);
    const char *source = fields_peek(document, "source").data;
    if (source)
        return strcmp(source, safe) == 0 ? NULL : alloc_format("the source differs");
    const json_t *blocks = json_object_get(document, "blocks");
    size_t next_block = 0;
    struct planlatch_text text, rest = planlatch_text_of(safe);
    for (int number = 1; planlatch_text_next_line(&rest, &text); number++) {
        AUTO_FREE char *line = alloc_string(text);
        AUTO_FREE bool *optional = alloc_zeroed(text.length, sizeof *optional);
        AUTO_BUFFER struct buffer shown = {0};
        const json_t *block = json_array_get(blocks, next_block);
        if (block && integer(block, "start") <= number) {
            add_line_of_block(&shown, block, number, 0);
            allow_markup(line, number, block, optional);
            next_block += integer(block, "end") == number;
        }
        if (!can_become(line, optional, buffer_text(&shown)))
            return alloc_format("line %d, \"%s\", is shown as \"%s\"", number, line,
                                buffer_text(&shown).data);
    }
    return next_block == json_array_size(blocks) ? NULL : alloc_format("a block is out of place");
}

static int by_byte(const void *a, const void *b) {
    return *(const char *)a - *(const char *)b;
}

char *fidelity_of_layout(const json_t *document, const struct layout *layout) {
    size_t i, next_row = 0;
    const json_t *block;
    json_array_foreach (json_object_get(document, "blocks"), i, block) {
        int start = integer(block, "start"), end = integer(block, "end");
        AUTO_BUFFER struct buffer held = {0};
        AUTO_BUFFER struct buffer drawn = {0};
        buffer_add_string(&held, "");
        buffer_add_string(&drawn, "");
        for (int line = start; line <= end; line++)
            add_line_of_block(&held, block, line, SPAN_BREAK);
        int rows = 0;
        for (; next_row < layout->count && layout_row(layout, next_row).line <= end; next_row++) {
            add_ink(&drawn, layout_row(layout, next_row).styled.text.data);
            rows += layout_row(layout, next_row).line >= start;
        }
        if (is_kind(block, "table") && rows > end - start + 1) {
            qsort(held.data, held.length, 1, by_byte);
            qsort(drawn.data, drawn.length, 1, by_byte);
        }
        if (strcmp(held.data, drawn.data) != 0)
            return alloc_format("line %d, \"%s\", is drawn as \"%s\"", start, held.data,
                                drawn.data);
    }
    return NULL;
}
