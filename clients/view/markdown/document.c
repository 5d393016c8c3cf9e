/* Goes through the plan line by line, beside cmark-gfm's tree of its outline. A node says what the
 * next few lines are, and a line that no node accounts for is shown as written. */
#include "document.h"

#include "clients/view/safe_text.h"
#include "markdown.h"
#include "nest.h"
#include "outline.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "spans.h"

#include <cmark-gfm-core-extensions.h>
#include <string.h>

#define CODE_INDENT 4
#define FENCE_LENGTH_MIN 3

struct reader {
    struct planlatch_text *lines; /* from index 1 */
    int next_line;                /* the first that no block has taken */
    struct nest nest;
    json_t *blocks;
    size_t pieces;
};

static bool is_full(const struct reader *reader) {
    return reader->pieces > DOCUMENT_PIECES_MAX;
}

static struct planlatch_text without_trailing_spaces(struct planlatch_text text) {
    while (text.length && text.data[text.length - 1] == ' ')
        text.length--;
    return text;
}

static struct planlatch_text content_at(struct reader *reader, int number) {
    return nest_read_line(&reader->nest, reader->lines[number], number).content;
}

/* The block is of the lines from the next one to `end`. */
static void add_block_new(struct reader *reader, json_t *block, int end) {
    int start = reader->next_line;
    struct nested_line line = nest_read_line(&reader->nest, reader->lines[start], start);
    json_object_update_new(block, json_pack("{si si sb so}", "start", start, "end", end, "gap",
                                            start > 1 && !reader->lines[start - 1].length, "nest",
                                            nest_encode(&reader->nest, &line, start)));
    json_array_append_new(reader->blocks, block);
    reader->pieces += (size_t)line.depth;
    reader->next_line = end + 1;
}

static json_t *counted_spans(struct reader *reader, struct planlatch_text line,
                             const byte_style *styles) {
    json_t *spans = spans_of(line, styles);
    reader->pieces += 1 + json_array_size(spans);
    return spans;
}

static json_t *spans_alone(struct reader *reader, struct planlatch_text text) {
    AUTO_FREE byte_style *styles = alloc_zeroed(text.length, sizeof *styles);
    spans_find_styles(text, styles);
    return counted_spans(reader, text, styles);
}

static size_t break_length(struct planlatch_text text) {
    for (const char *const *tag = (const char *[]){"<br>", "<br/>", "<br />", NULL}; *tag; tag++)
        if (text.length >= strlen(*tag) && strncasecmp(text.data, *tag, strlen(*tag)) == 0)
            return strlen(*tag);
    return 0;
}

/* A tag is the one way to break a line in a cell. Of several in a row, the others stay text. */
static json_t *spans_of_cell(struct reader *reader, struct planlatch_text text) {
    AUTO_FREE byte_style *styles = alloc_zeroed(text.length, sizeof *styles);
    spans_find_styles(text, styles);
    for (size_t at = 0; at < text.length; at++) {
        bool may_break = styles[at] & SPAN_HTML && !(at && styles[at - 1] == SPAN_BREAK);
        for (size_t left = may_break ? break_length(after(text, at)) : 0; left > 0; left--)
            styles[at + left - 1] = SPAN_BREAK;
    }
    return counted_spans(reader, text, styles);
}

static json_t *lines_of(struct reader *reader, int start, int end, size_t indent) {
    json_t *lines = json_array();
    for (int number = start; number <= end; number++) {
        struct planlatch_text text = content_at(reader, number);
        size_t spaces = count_leading(text, " ");
        text = after(text, spaces < indent ? spaces : indent);
        /* Lines were cut before their last spaces, which count in code, as after a here-document.
         */
        size_t trailing = text.length ? strspn(text.data + text.length, " ") : 0;
        AUTO_BUFFER struct buffer shown = {0};
        buffer_add(&shown, text);
        while (trailing-- > 0)
            buffer_add_string(&shown, SAFE_SPACE);
        json_array_append_new(
            lines, json_pack("{si ss}", "line", number, "text", buffer_text(&shown).data));
    }
    return lines;
}

static void add_as_written(struct reader *reader, const char *kind, int end) {
    json_t *lines = lines_of(reader, reader->next_line, end, 0);
    add_block_new(reader, json_pack("{ss so}", "kind", kind, "lines", lines), end);
}

/* Blank lines, markers with nothing after them, and whatever is nested too deep. */
static void add_lines_before(struct reader *reader, int limit) {
    while (reader->next_line < limit && !is_full(reader)) {
        int number = reader->next_line;
        struct nested_line line = nest_read_line(&reader->nest, reader->lines[number], number);
        if (count_leading(line.content, " >") < line.content.length)
            add_as_written(reader, "source", number);
        else if (line.has_marker || line.content.length)
            add_block_new(reader,
                          json_pack("{ss so}", "kind", "paragraph", "spans",
                                    spans_alone(reader, line.content)),
                          number);
        else
            reader->next_line++;
    }
}

static bool starts_task(cmark_node *paragraph, const char *text) {
    if (cmark_node_get_type(cmark_node_parent(paragraph)) != CMARK_NODE_ITEM ||
        cmark_node_previous(paragraph))
        return false;
    return strncmp(text, "[ ] ", 4) == 0 || strncasecmp(text, "[x] ", 4) == 0;
}

static size_t alert_length(cmark_node *paragraph, const char *text) {
    static const char *const alerts[] = {"[!NOTE]\n", "[!TIP]\n", "[!IMPORTANT]\n", "[!WARNING]\n",
                                         "[!CAUTION]\n"};
    if (cmark_node_get_type(cmark_node_parent(paragraph)) != CMARK_NODE_BLOCK_QUOTE ||
        cmark_node_previous(paragraph))
        return 0;
    for (size_t i = 0; i < COUNT_OF(alerts); i++)
        if (strncasecmp(text, alerts[i], strlen(alerts[i])) == 0)
            return strlen(alerts[i]);
    return 0;
}

/* A line break can be the end of a command, so each line stays a block of its own. */
static void add_paragraph(struct reader *reader, cmark_node *node, int end) {
    AUTO_BUFFER struct buffer text = {0};
    for (int number = reader->next_line; number <= end; number++) {
        buffer_add(&text, content_at(reader, number));
        buffer_add_string(&text, "\n");
    }
    AUTO_FREE byte_style *styles = alloc_zeroed(text.length, sizeof *styles);
    spans_find_styles(buffer_text(&text), styles);
    if (text.length && starts_task(node, text.data))
        styles[0] = styles[1] = styles[2] = SPAN_TASK;
    for (size_t at = alert_length(node, buffer_text(&text).data); at-- > 0;)
        styles[at] = SPAN_ALERT;
    struct planlatch_text line, rest = buffer_text(&text);
    while (!is_full(reader) && planlatch_text_next_line(&rest, &line)) {
        json_t *spans = counted_spans(reader, line, styles + (line.data - text.data));
        add_block_new(reader, json_pack("{ss so}", "kind", "paragraph", "spans", spans),
                      reader->next_line);
    }
}

static void add_heading(struct reader *reader, cmark_node *node, struct planlatch_text text) {
    add_block_new(reader,
                  json_pack("{ss si so}", "kind", "heading", "level",
                            cmark_node_get_heading_level(node), "spans", spans_alone(reader, text)),
                  reader->next_line);
}

/* Only the `#`s that open a heading are markup. An underline is shown, and makes a heading only of
 * a single line: above more, it is usually meant as a rule. */
static void add_heading_lines(struct reader *reader, cmark_node *node, int line_count) {
    struct planlatch_text line = after_leading(content_at(reader, reader->next_line), " ");
    size_t hashes = count_leading(line, "#");
    if (hashes == line.length) {
        add_paragraph(reader, node, reader->next_line);
    } else if (hashes == (size_t)cmark_node_get_heading_level(node) && line.data[hashes] == ' ') {
        add_heading(reader, node, after_leading(after(line, hashes), " "));
    } else {
        int underline = reader->next_line + line_count;
        if (line_count == 1)
            add_heading(reader, node, line);
        add_paragraph(reader, node, underline);
    }
}

/* `* * * * *` is a rule to Markdown, and a schedule to cron. */
static void add_rule(struct reader *reader, cmark_node *node) {
    struct planlatch_text line = after_leading(content_at(reader, reader->next_line), " ");
    if (after_leading(line, "-").length)
        add_paragraph(reader, node, reader->next_line);
    else
        add_block_new(reader, json_pack("{ss}", "kind", "rule"), reader->next_line);
}

/* `last` is the last line that could be the block's. */
static void add_code(struct reader *reader, cmark_node *node, int last) {
    int fence_length, fence_offset, start = reader->next_line;
    char fence[2] = "";
    bool is_fenced = cmark_node_get_fenced(node, &fence_length, &fence_offset, fence);
    int end =
        start + is_fenced + text_line_count(planlatch_text_of(cmark_node_get_literal(node))) - 1;
    struct planlatch_text opening = content_at(reader, start), info = planlatch_text_of("");
    if (is_fenced)
        info = after_leading(after_leading(after_leading(opening, " "), fence), " ");
    if (is_fenced && end == start && !info.length)
        return; /* there would be nothing to see */
    json_t *lines = lines_of(reader, start + is_fenced, end,
                             is_fenced ? count_leading(opening, " ") : CODE_INDENT);
    if (is_fenced && end < last) {
        struct planlatch_text closing = after_leading(content_at(reader, end + 1), " ");
        end += closing.length >= FENCE_LENGTH_MIN && !after_leading(closing, fence).length;
    }
    add_block_new(reader,
                  json_pack("{ss so so}", "kind", "code", "info", planlatch_text_encode(info),
                            "lines", lines),
                  end);
}

static bool is_edge(struct planlatch_text row, size_t at) {
    return row.data[at] == '|' && (!at || row.data[at - 1] != '\\');
}

/* Stops at one more than `columns`. */
static json_t *cells_of(struct reader *reader, struct planlatch_text row, size_t columns) {
    json_t *cells = json_array();
    row = after_leading(row, " ");
    row = after(row, row.length && row.data[0] == '|');
    while (row.length && json_array_size(cells) <= columns) {
        size_t end = 0;
        while (end < row.length && !is_edge(row, end))
            end++;
        struct planlatch_text cell = after_leading((struct planlatch_text){row.data, end}, " ");
        json_array_append_new(cells, spans_of_cell(reader, without_trailing_spaces(cell)));
        row = after(row, end + (end < row.length));
    }
    return cells;
}

/* Whether each `|` of a row is surely an edge of a cell. It may be a shell's in a code span, or in
 * a line that lacks the header's opening `|`: that may be a command which follows the table. */
static bool has_only_edges(struct planlatch_text row, struct planlatch_text header) {
    bool is_stray = count_leading(after_leading(header, " "), "|") &&
                    !count_leading(after_leading(row, " "), "|");
    bool in_code = false;
    for (size_t at = 0; at < row.length; at++) {
        in_code ^= row.data[at] == '`' && (!at || row.data[at - 1] != '`');
        if (is_edge(row, at) && (is_stray || in_code))
            return false;
    }
    return true;
}

/* When a row has too many cells, there is no telling which `|` is meant as text. */
static void add_table(struct reader *reader, cmark_node *table, int end) {
    size_t columns = cmark_gfm_extensions_get_table_columns(table);
    struct planlatch_text header = content_at(reader, reader->next_line);
    json_auto_t *rows = json_array();
    for (int number = reader->next_line; number <= end && !is_full(reader); number++) {
        if (number == reader->next_line + 1)
            continue; /* the dashes under the header */
        struct planlatch_text row = content_at(reader, number);
        json_t *cells = cells_of(reader, row, columns);
        json_array_append_new(rows, json_pack("{si so}", "line", number, "cells", cells));
        if (json_array_size(cells) > columns || !has_only_edges(row, header)) {
            add_as_written(reader, "source", end);
            return;
        }
    }
    json_t *align = json_array();
    const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments(table);
    for (size_t i = 0; i < columns; i++)
        json_array_append_new(align, json_sprintf("%c", alignments[i] ? alignments[i] : 'l'));
    add_block_new(reader, json_pack("{ss so sO}", "kind", "table", "align", align, "rows", rows),
                  end);
}

static bool is_table(cmark_node *node) {
    return strcmp(cmark_node_get_type_string(node), "table") == 0;
}

/* Where a table follows text with no blank line, cmark-gfm gives the table the text's first line,
 * and the text none. */
static int start_line_of(cmark_node *node) {
    if (is_table(node)) {
        cmark_node *first_body_row = cmark_node_next(cmark_node_first_child(node));
        return first_body_row ? cmark_node_get_start_line(first_body_row) - 2
                              : cmark_node_get_end_line(node) - 1;
    }
    int start = cmark_node_get_start_line(node);
    return start ? start : cmark_node_get_start_line(cmark_node_next(node));
}

static void add_leaf(struct reader *reader, cmark_node *node, int last) {
    cmark_node_type type = cmark_node_get_type(node);
    /* Counted, because cmark-gfm's end lines are often one out. */
    int line_count = text_line_count(planlatch_text_of(cmark_node_get_string_content(node)));
    if (type == CMARK_NODE_PARAGRAPH)
        add_paragraph(reader, node, reader->next_line + line_count - 1);
    else if (type == CMARK_NODE_HEADING)
        add_heading_lines(reader, node, line_count);
    else if (type == CMARK_NODE_THEMATIC_BREAK)
        add_rule(reader, node);
    else if (type == CMARK_NODE_CODE_BLOCK)
        add_code(reader, node, last);
    else if (is_table(node))
        add_table(reader, node, cmark_node_get_end_line(node));
}

/* `last` is the line before whatever follows the parent. */
static void add_children(struct reader *reader, cmark_node *parent, int last) {
    for (cmark_node *node = cmark_node_first_child(parent); node && !is_full(reader);
         node = cmark_node_next(node)) {
        cmark_node *next = cmark_node_next(node);
        cmark_node_type type = cmark_node_get_type(node);
        int start = start_line_of(node), node_last = next ? start_line_of(next) - 1 : last;
        add_lines_before(reader, start);
        if (reader->next_line != start)
            continue;
        if (type == CMARK_NODE_LIST) {
            add_children(reader, node, node_last);
        } else if (type != CMARK_NODE_ITEM && type != CMARK_NODE_BLOCK_QUOTE) {
            add_leaf(reader, node, node_last);
        } else if (reader->nest.depth < NEST_MAX) {
            reader->nest.containers[reader->nest.depth++] =
                (struct container){.is_quote = type == CMARK_NODE_BLOCK_QUOTE, .start_line = start};
            add_children(reader, node, node_last);
            add_lines_before(reader, node_last + 1);
            reader->nest.depth--;
        }
    }
}

/* NULL for a text that is past a limit. */
static json_t *blocks_of(struct planlatch_text text) {
    int line_count = text_line_count(text), front_lines = text_front_matter_lines(text);
    if (line_count > DOCUMENT_LINES_MAX)
        return NULL;
    AUTO_FREE struct planlatch_text *lines = alloc_zeroed((size_t)line_count + 1, sizeof *lines);
    AUTO_BUFFER struct buffer outline = {0};
    for (int number = 1; number <= line_count; number++) {
        planlatch_text_next_line(&text, &lines[number]);
        lines[number] = without_trailing_spaces(lines[number]);
        outline_add_line(&outline, number > front_lines ? lines[number] : planlatch_text_of(""));
    }
    AUTO_MARKDOWN struct markdown markdown = markdown_parse(buffer_text(&outline));
    if (!markdown.root)
        return NULL;
    json_auto_t *blocks = json_array();
    struct reader reader = {.lines = lines, .next_line = 1, .blocks = blocks};
    if (front_lines)
        add_as_written(&reader, "front", front_lines);
    add_children(&reader, markdown.root, line_count);
    add_lines_before(&reader, line_count + 1);
    return is_full(&reader) ? NULL : json_incref(blocks);
}

json_t *document_of(struct planlatch_text plan) {
    AUTO_FREE char *safe = safe_block(plan);
    AUTO_FREE char *untabbed =
        plan.length <= DOCUMENT_BYTES_MAX ? text_untabbed(planlatch_text_of(safe)) : NULL;
    json_t *blocks = untabbed ? blocks_of(planlatch_text_of(untabbed)) : NULL;
    return blocks ? json_pack("{so}", "blocks", blocks) : json_pack("{ss}", "source", safe);
}
