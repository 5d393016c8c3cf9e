/* The lines that a comment on the work quotes. Not part of the public API. */
#pragma once

#include "comment.h"

/* In a quote, it stands for lines between two hunks. */
#define QUOTE_GAP "[lines that are not in the diff]\n"

/* The lines that a file's patch has of its old or its new side, in order. Free `lines`. */
struct quote_source {
    struct quote_line {
        int number;
        struct planlatch_text text;
    } * lines;
    size_t count;
};

struct quote_source quote_source_of(const json_t *file, bool is_old);

/* A JSON string; NULL if the source has none of the comment's lines. */
json_t *quote_of(const struct quote_source *source, const struct comment *comment);
