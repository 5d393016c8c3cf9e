/* The inline half of document.h. Each byte of a text is given a style, and then the text is cut
 * where the style changes. No character comes from anywhere but the text. */
#pragma once

#include <planlatch/value.h>
#include <stdint.h>

/* The most `*`, `~`, `[`, `<` and backticks that are parsed together. cmark-gfm's time grows with
 * their number times the text's length. */
#define SPANS_MARKERS_MAX 500

enum span_style {
    SPAN_STRONG = 1,
    SPAN_EMPHASIS = 2,
    SPAN_CODE = 4,
    SPAN_STRUCK = 8,
    SPAN_LINK = 16,   /* a link's or image's own words */
    SPAN_TARGET = 32, /* where it leads, in brackets */
    SPAN_HTML = 64,
    SPAN_TASK = 128,  /* "[ ]", "[x]" or "[X]", at the start of a list item */
    SPAN_BREAK = 256, /* "<br>" in a table's cell, drawn as a line break */
    SPAN_ALERT = 512, /* such as "[!WARNING]", as the first line of a quote */
};

/* A sum of span_style, and of what says how markup is drawn. */
typedef uint16_t byte_style;

/* Adds to `styles`, which has one for each byte of the safe text. Lines are parsed together, or
 * each alone if there are too many markers. A line that has too many is left plain. */
void spans_find_styles(struct planlatch_text text, byte_style *styles);

/* The spans of one line of such a text. */
json_t *spans_of(struct planlatch_text line, const byte_style *styles);
