/* cmark-gfm's tree, flattened. Markdown can drop text in many ways, and cmark-gfm's line numbers
 * are not always right. So nothing is taken on trust: a block is kept only if every letter of its
 * lines is in what it shows, and any other line that has text is shown as source. */
#include "document.h"

#include "proto/support/alloc.h"
#include "safe_text.h"
#include "spans.h"

#include <cmark-gfm-core-extensions.h>
#include <ctype.h>
#include <string.h>

#define NEST_MAX 12
#define TAB_STOP 4

struct flattening {
    struct planlatch_text *lines; /* from index 1 */
    int line_count;
    int next_line; /* the first that no block has covered */
    json_t *blocks, *nest;
    struct buffer shown; /* by the block that is being made */
};

static struct flattening flattening_of(const char *safe_plan) {
    struct flattening flat = {.next_line = 1, .blocks = json_array(), .nest = json_array()};
    struct planlatch_text line, rest = planlatch_text_of(safe_plan);
    while (planlatch_text_next_line(&rest, &line))
        flat.line_count++;
    flat.lines = alloc_zeroed((size_t)flat.line_count + 1, sizeof *flat.lines);
    rest = planlatch_text_of(safe_plan);
    for (int number = 1; planlatch_text_next_line(&rest, &line); number++)
        flat.lines[number] = line;
    return flat;
}

static void flattening_deinit(struct flattening *flat) {
    free(flat->lines);
    json_decref(flat->blocks);
    json_decref(flat->nest);
    buffer_deinit(&flat->shown);
}

static struct planlatch_text line_at(const struct flattening *flat, int number) {
    return number >= 1 && number <= flat->line_count ? flat->lines[number] : planlatch_text_of("");
}

static size_t count_leading(struct planlatch_text line, const char *set) {
    size_t count = 0;
    while (count < line.length && strchr(set, line.data[count]))
        count++;
    return count;
}

static bool is_empty(struct planlatch_text line) {
    return count_leading(line, " \t>") == line.length;
}

/* A line without its quote and list markers. */
static struct planlatch_text after_markers(struct planlatch_text line) {
    size_t markers = count_leading(line, " \t>-*+0123456789.)");
    return (struct planlatch_text){line.data + markers, line.length - markers};
}

static bool starts_with(struct planlatch_text text, const char *start) {
    return text.length >= strlen(start) && strncasecmp(text.data, start, strlen(start)) == 0;
}

static json_t *numbered_line(int number, struct planlatch_text line) {
    AUTO_BUFFER struct buffer text = {0};
    text_add_untabbed(&text, line, TAB_STOP);
    return json_pack("{si so}", "line", number, "text", planlatch_text_encode(buffer_text(&text)));
}

static json_t *source_block(const struct flattening *flat, int start, int end) {
    json_t *lines = json_array();
    for (int number = start; number <= end; number++)
        json_array_append_new(lines, numbered_line(number, flat->lines[number]));
    return json_pack("{ss so s[]}", "kind", "source", "lines", lines, "nest");
}

static void append(struct flattening *flat, json_t *block, int start, int end) {
    json_object_update_new(block, json_pack("{si si sb}", "start", start, "end", end, "gap",
                                            start > 1 && is_empty(flat->lines[start - 1])));
    json_array_append_new(flat->blocks, block);
    flat->next_line = end + 1;
}

static void cover_lines_before(struct flattening *flat, int limit) {
    for (int start = flat->next_line; start < limit; start++) {
        int end = start;
        if (is_empty(flat->lines[start]))
            continue;
        while (end + 1 < limit && !is_empty(flat->lines[end + 1]))
            end++;
        append(flat, source_block(flat, start, end), start, end);
        start = end;
    }
}

static bool shows_every_letter(const struct flattening *flat, int start, int end, bool is_task) {
    const char *shown = buffer_text(&flat->shown).data;
    for (int number = start; number <= end; number++) {
        struct planlatch_text line = after_markers(flat->lines[number]);
        size_t first = is_task && number == start && starts_with(line, "[x]") ? 3 : 0;
        for (size_t i = first; i < line.length; i++) {
            if (isascii(line.data[i]) && !isalnum(line.data[i]))
                continue;
            shown = strchr(shown, line.data[i]);
            if (!shown)
                return false;
            shown++;
        }
    }
    return true;
}

/* Takes over the block. */
static void add_block(struct flattening *flat, json_t *block, int start, int end) {
    start = start < flat->next_line ? flat->next_line : start;
    end = end > flat->line_count ? flat->line_count : end;
    json_t *item = json_array_get(flat->nest, json_array_size(flat->nest) - 1);
    if (start <= end && shows_every_letter(flat, start, end, json_object_get(item, "task"))) {
        cover_lines_before(flat, start);
        json_object_set_new(block, "nest", json_deep_copy(flat->nest));
        append(flat, block, start, end);
    } else {
        json_decref(block);
    }
    buffer_cut(&flat->shown, 0);
    size_t i;
    json_array_foreach (flat->nest, i, item)
        if (json_object_get(item, "first"))
            json_object_set_new(item, "first", json_false());
}

static int header_line_of(cmark_node *table) {
    cmark_node *first_body_row = cmark_node_next(cmark_node_first_child(table));
    return first_body_row ? cmark_node_get_start_line(first_body_row) - 2
                          : cmark_node_get_end_line(table) - 1;
}

static void add_table(struct flattening *flat, cmark_node *table) {
    json_t *align = json_array(), *rows = json_array();
    const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments(table);
    for (int i = 0; i < cmark_gfm_extensions_get_table_columns(table); i++)
        json_array_append_new(align, json_sprintf("%c", alignments[i] ? alignments[i] : 'l'));
    int start = header_line_of(table), line = start;
    for (cmark_node *row = cmark_node_first_child(table); row; row = cmark_node_next(row)) {
        json_t *cells = json_array();
        for (cmark_node *cell = cmark_node_first_child(row); cell; cell = cmark_node_next(cell))
            json_array_append_new(cells, spans_of(cell, &(int){line}, &flat->shown));
        json_array_append_new(rows, json_pack("{si so}", "line", line, "cells", cells));
        line += line == start ? 2 : 1;
    }
    add_block(flat, json_pack("{ss so so}", "kind", "table", "align", align, "rows", rows), start,
              line - 1);
}

static void add_text(struct flattening *flat, cmark_node *node) {
    int start = cmark_node_get_start_line(node), end = cmark_node_get_end_line(node);
    cmark_node *next = cmark_node_next(node);
    if (!start && next) /* a paragraph that a table was split from has no position of its own */
        start = cmark_node_get_start_line(next);
    int last = start, level = cmark_node_get_heading_level(node);
    json_t *block = json_pack("{ss so}", "kind", level ? "heading" : "paragraph", "spans",
                              spans_of(node, &last, &flat->shown));
    if (level) {
        json_object_set_new(block, "level", json_integer(level));
        end = last + !starts_with(after_markers(line_at(flat, start)), "#"); /* its underline */
    }
    add_block(flat, block, start, end > last ? end : last);
}

static void add_code(struct flattening *flat, cmark_node *node) {
    int fence_length = 0, fence_offset;
    char fence = '\0';
    bool fenced = cmark_node_get_fenced(node, &fence_length, &fence_offset, &fence);
    bool is_code = cmark_node_get_type(node) == CMARK_NODE_CODE_BLOCK;
    AUTO_FREE char *info = safe_line(planlatch_text_of(cmark_node_get_fence_info(node)));
    buffer_add_format(&flat->shown, "%s%s", info, cmark_node_get_literal(node));

    int start = cmark_node_get_start_line(node), number = start + fenced;
    json_t *lines = json_array();
    struct planlatch_text line, rest = planlatch_text_of(cmark_node_get_literal(node));
    while (planlatch_text_next_line(&rest, &line))
        json_array_append_new(lines, numbered_line(number++, line));
    struct planlatch_text after = after_markers(line_at(flat, number));
    bool closed =
        fenced && cmark_node_get_end_line(node) >= number && after.length && after.data[0] == fence;
    add_block(flat,
              json_pack("{ss ss* so}", "kind", is_code ? "code" : "source", "info",
                        is_code ? info : NULL, "lines", lines),
              start, number - !closed);
}

static json_t *nest_of_item(const struct flattening *flat, cmark_node *item, int position) {
    cmark_node *list = cmark_node_parent(item);
    json_t *nest = json_pack("{so sb}", "marker",
                             cmark_node_get_list_type(list) == CMARK_ORDERED_LIST
                                 ? json_sprintf("%d.", cmark_node_get_list_start(list) + position)
                                 : json_string("•"),
                             "first", true);
    struct planlatch_text text = after_markers(line_at(flat, cmark_node_get_start_line(item)));
    if (strcmp(cmark_node_get_type_string(item), "tasklist") == 0)
        json_object_set_new(nest, "task", json_boolean(starts_with(text, "[x]")));
    return nest;
}

static void add_children(struct flattening *flat, cmark_node *parent) {
    int position = 0;
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        int start = cmark_node_get_start_line(node);
        if (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING) {
            add_text(flat, node);
        } else if (type == CMARK_NODE_CODE_BLOCK || type == CMARK_NODE_HTML_BLOCK) {
            add_code(flat, node);
        } else if (type == CMARK_NODE_THEMATIC_BREAK) {
            add_block(flat, json_pack("{ss}", "kind", "rule"), start, start);
        } else if (strcmp(cmark_node_get_type_string(node), "table") == 0) {
            add_table(flat, node);
        } else if (type == CMARK_NODE_LIST) {
            add_children(flat, node);
        } else if (json_array_size(flat->nest) < NEST_MAX) {
            json_array_append_new(flat->nest, type == CMARK_NODE_ITEM
                                                  ? nest_of_item(flat, node, position++)
                                                  : json_pack("{sb}", "quote", true));
            add_children(flat, node);
            json_array_remove(flat->nest, json_array_size(flat->nest) - 1);
        }
    }
}

json_t *document_parse(struct planlatch_text plan) {
    static const char *const extensions[] = {"table", "strikethrough", "tasklist"};
    /* Made safe first, so that cmark-gfm counts no lone CR as a line. */
    AUTO_FREE char *safe = safe_block(plan);
    CLEANUP(flattening_deinit) struct flattening flat = flattening_of(safe);
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(extensions[i]));
    cmark_parser_feed(parser, safe, strlen(safe));
    cmark_node *root = cmark_parser_finish(parser);
    add_children(&flat, root);
    cover_lines_before(&flat, flat.line_count + 1);
    cmark_node_free(root);
    cmark_parser_free(parser);
    return json_pack("{sO}", "blocks", flat.blocks);
}

json_t *document_of_source(struct planlatch_text plan) {
    AUTO_FREE char *safe = safe_block(plan);
    CLEANUP(flattening_deinit) struct flattening flat = flattening_of(safe);
    if (flat.line_count)
        append(&flat, source_block(&flat, 1, flat.line_count), 1, flat.line_count);
    return json_pack("{sO}", "blocks", flat.blocks);
}
