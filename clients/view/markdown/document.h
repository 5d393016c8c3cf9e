/* A plan's Markdown as a flat list of blocks, which every UI draws in its own way.
 *
 * Every string in it is cut from the plan, once that is made safe (safe_text.h). cmark-gfm says
 * only where blocks and styles lie. So a character reaches the screen, in its order and on its own
 * line, unless it is markup by the rule in docs/reference/markdown.md. Any thread may call
 * document_of.
 *
 *   document  {blocks}, or {source: the safe text} for a plan that is past a limit
 *   block     {kind, start, end, gap, nest, ...}
 *     start, end  its lines in the plan, from 1, as comments count them
 *     gap         a blank line comes before it
 *     nest        the quotes and list items that it is inside, outermost first:
 *                 {marker, first, opens}. The container starts on this line if `opens`.
 *                 `marker` is as written, such as ">", "-" or "3)", and is drawn if `first`
 *     kind        "heading"    level, spans
 *                 "paragraph"  spans; each line of a paragraph is a block
 *                 "code"       info, lines
 *                 "source"     lines, for a block that cannot be drawn as Markdown means it
 *                 "front"      lines: YAML front matter
 *                 "table"      align: ["l", "c" or "r"], rows: [{line, cells: [spans]}]. The first
 *                              row is the header, and a later one may have fewer cells
 *                 "rule"
 *   lines     [{line, text}]
 *   spans     [{text, style}]; style is a sum of span_style */
#pragma once

#include "spans.h"

#define DOCUMENT_BYTES_MAX ((size_t)1 << 20)
#define DOCUMENT_LINES_MAX 20000
/* Spans, cells and markers, all told. */
#define DOCUMENT_PIECES_MAX 200000

json_t *document_of(struct planlatch_text plan);
