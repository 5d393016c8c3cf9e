/* Plans, diffs and comments as rows of a terminal. No row is wider than the layout. */
#pragma once

#include "diff.h"
#include "styled.h"

#define LAYOUT_COLUMNS_MIN 20

struct row {
    struct styled styled;
    int line, last_line;   /* of the plan; 0 for a row that shows none of it */
    int old_line;          /* in a diff, of the older text */
    const json_t *comment; /* that this row is part of */
};

struct layout {
    int columns; /* set it first; at least LAYOUT_COLUMNS_MIN */
    struct row *rows;
    size_t count, capacity;
};

#define AUTO_LAYOUT CLEANUP(layout_deinit)

/* Keeps `columns`, so that the layout can be filled again. */
void layout_deinit(struct layout *layout);
struct row *layout_add_row(struct layout *layout, int line);

/* Wraps text, with `margin` in front of each row. */
void layout_add_styled(struct layout *layout, const struct styled *margin,
                       const struct styled *text, int line, bool by_words);

/* The same for untrusted text, which may have several lines. */
void layout_add_text(struct layout *layout, int margin_look, const char *margin, int look,
                     struct planlatch_text text);

/* layout_document.c */
void layout_add_document(struct layout *layout, const json_t *document);

/* layout_table.c */
void layout_add_table(struct layout *layout, const struct styled *margin, const json_t *table);
void layout_add_spans(struct styled *out, const json_t *spans, int look);

/* With `fold`, lines are left out unless they are near a change or carry one of the comments. */
void layout_add_diff(struct layout *layout, const struct diff *diff, bool fold,
                     const json_t *old_comments, const json_t *new_comments);

/* Puts each comment under its lines: those of the older text if `of_old`. `label` heads it. */
void layout_insert_comments(struct layout *layout, const json_t *comments, bool of_old,
                            const char *label);
