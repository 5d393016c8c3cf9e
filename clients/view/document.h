/* A plan's Markdown as a flat list of blocks, which every UI draws in its own way.
 *
 * All strings in it are safe (safe_text.h), and nothing that the agent wrote is left out. HTML and
 * comments are text, a link is followed by its target, and whatever Markdown would hide, such as a
 * link definition or a surplus table cell, comes as a "source" block.
 *
 *   document  {blocks, asSource?}   asSource: it was too large or slow to render
 *   block     {kind, start, end, gap, nest, ...}
 *     start, end  its lines in the plan, from 1, as comments count them
 *     gap         a blank line comes before it
 *     nest        what it is inside, outermost first: {quote: true}, or a list item
 *                 {marker: "•" or "3.", first: this is the item's first block, task?: done?}
 *     kind        "heading"    level, spans
 *                 "paragraph"  spans
 *                 "code"       info, lines
 *                 "source"     lines
 *                 "table"      align: ["l", "c" or "r"], rows: [{line, cells: [spans]}], header
 * first "rule" lines     [{line, text}] spans     [{line, text, style}]; the text "\n" is a hard
 * break. style is a sum of span_style */
#pragma once

#include <planlatch/value.h>

#define DOCUMENT_BYTES_MAX ((size_t)1 << 20)
#define DOCUMENT_SECONDS_MAX 2

enum span_style {
    SPAN_STRONG = 1,
    SPAN_EMPHASIS = 2,
    SPAN_CODE = 4,
    SPAN_STRUCK = 8,
    SPAN_LINK = 16,   /* a link's or image's own words */
    SPAN_TARGET = 32, /* where it leads, in brackets */
    SPAN_HTML = 64,
};

/* Renders in a child process, because crafted Markdown can take cmark-gfm quadratic time. */
json_t *document_of(struct planlatch_text plan);

/* The same in this process, with no limit. */
json_t *document_parse(struct planlatch_text plan);

/* The plan as one "source" block. */
json_t *document_of_source(struct planlatch_text plan);
