/* Plans, diffs and comments as rows of a terminal. No row is wider than the layout. */
#pragma once

#include "clients/base/text/diff.h"
#include "clients/view/baseline.h"
#include "styled.h"

#define LAYOUT_COLUMNS_MIN 20

/* A plan can have millions of rows, so all of their text is kept in one piece. */
struct layout {
    int columns; /* set it first; at least LAYOUT_COLUMNS_MIN */
    size_t count, capacity;
    struct layout_entry *entries;
    struct styled text;
};

struct row {
    struct styled styled;  /* borrowed from the layout, until that changes */
    int line;              /* of the plan, the diff or the list; 0 for a row that shows none */
    const json_t *comment; /* that this row is part of */
};

#define AUTO_LAYOUT CLEANUP(layout_deinit)

/* Keeps `columns`, so that the layout can be filled again. */
void layout_deinit(struct layout *layout);
struct row layout_row(const struct layout *layout, size_t index);

/* An empty row. */
void layout_add_row(struct layout *layout, int line);

/* Wraps text, with `margin` in front of each row. */
void layout_add_styled(struct layout *layout, const struct styled *margin,
                       const struct styled *text, int line, bool by_words);

/* The same with `markers` in front of the first row only. They are then turned into spaces, which
 * indent the other rows and whatever is added with them next. */
void layout_add_hanging(struct layout *layout, struct styled *markers, const struct styled *text,
                        int line, bool by_words);

/* A safe line in which both a space and a line break count. It starts with `margin` and then
 * `lead`, which has two columns or more. Its further rows start with ↪, and a space at a wrap is a
 * symbol.
 */
void layout_add_code(struct layout *layout, const struct styled *margin, const char *lead, int look,
                     struct planlatch_text code, int line);

/* The same for a line of a file, with one margin for its first row and another for the rest. These
 * keep its indentation, and cut no short name in two. */
void layout_add_indented_code(struct layout *layout, const struct styled *first,
                              const struct styled *later, const struct styled *text, int line);

/* Wraps untrusted text, which may have several lines. */
void layout_add_text(struct layout *layout, int margin_look, const char *margin, int look,
                     struct planlatch_text text);

/* The same with no margin. */
void layout_add_line(struct layout *layout, int look, const char *text);

/* What a person typed, under a label. */
void layout_add_words(struct layout *layout, int look, const char *label,
                      struct planlatch_text text);

/* Untrusted text, with each row numbered by its line. */
void layout_add_source(struct layout *layout, struct planlatch_text text);

/* layout_record.c: all that a permission prompt would run or write. */
void layout_add_detail(struct layout *layout, const json_t *record);

/* That, or a question's parts with their options and any answers. */
void layout_add_ask(struct layout *layout, const json_t *record);

enum {
    SHOW_PICKS = 1,
    SHOW_KEYS = 2,
    SHOW_NOTES = 4,
};

struct row_range {
    size_t first, end;
};

/* A part of form.h, with as much as `shown` says. Gives the rows of the `wanted` choice. If it has
 * no such choice, `first` is where the part starts and `end` is 0. */
struct row_range layout_add_part(struct layout *layout, const json_t *part, int shown,
                                 const json_t *wanted);

/* The prompt that led to an item or ended early, under a label. Nothing if it has none. */
void layout_add_prompt(struct layout *layout, const json_t *record);

/* What a session is doing and since when, what it last said, and its prompt. */
void layout_add_session(struct layout *layout, const json_t *record);

/* A turn's error, and its message as `document`. If that is NULL, it is shown as plain text. */
void layout_add_turn(struct layout *layout, const json_t *record, const json_t *document);

/* A plan's changes since an earlier revision, with what was said of that. */
void layout_add_changes(struct layout *layout, const struct baseline *baseline,
                        struct planlatch_text text, const json_t *comments);

/* What ended a prompt, with the hook's words and the prompt itself. */
void layout_add_outcome(struct layout *layout, const json_t *record);

/* layout_document.c */
void layout_add_document(struct layout *layout, const json_t *document);

/* layout_table.c */
void layout_add_table(struct layout *layout, struct styled *markers, const json_t *table);

enum diff_style {
    DIFF_FOLDED, /* the lines near a change or with a comment, numbered by the newer text */
    DIFF_WHOLE,  /* numbered by the older text */
};

void layout_add_diff(struct layout *layout, const struct diff *diff, enum diff_style style,
                     const json_t *old_comments, const json_t *new_comments);

int layout_diff_tone(const struct diff_line *line);

/* A line of a diff without its mark, in which the words that its partner lacks stand out. */
struct styled layout_diff_text(const struct diff_line *line, const struct diff_line *partner,
                               char *(*make_safe)(const struct diff_line *line));

/* A comment, under `label` and its lines' numbers. */
void layout_add_comment(struct layout *layout, const json_t *comment, int look, const char *label);

/* Makes the rows from `first` on a part of a comment. */
void layout_mark_comment(struct layout *layout, size_t first, const json_t *comment);

/* Puts each comment under its lines: those of the older text if `of_old`. `label` heads it. */
void layout_insert_comments(struct layout *layout, const json_t *comments, bool of_old,
                            const char *label);
