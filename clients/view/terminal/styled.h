/* Safe text with a look for each byte: what the terminal inbox draws and `show` prints. */
#pragma once

#include "clients/base/text/buffer.h"
#include "clients/view/wording.h"

/* A look is an enum tone plus any of these. */
enum {
    LOOK_TONE = 7,
    LOOK_BOLD = 8,
    LOOK_ITALIC = 16,
    LOOK_UNDERLINE = 32,
    LOOK_REVERSE = 64,
};

struct styled {
    struct buffer text, looks;
};

#define AUTO_STYLED CLEANUP(styled_deinit)

void styled_deinit(struct styled *styled);

/* The text must be safe already. styled_take frees it. */
void styled_add(struct styled *styled, int look, const char *text);
void styled_take(struct styled *styled, int look, char *text);
void styled_add_part(struct styled *styled, const struct styled *from, size_t start, size_t end);

/* As styled_take, with a dot between the fact and any text before it. */
void styled_take_fact(struct styled *styled, int look, char *fact);

/* The spans of document.h, with their styles on top of `look`. */
void styled_add_spans(struct styled *styled, int look, const json_t *spans);

/* Cut or padded to exactly so many columns. */
void styled_add_column(struct styled *styled, int look, const char *text, int columns);
void styled_repeat(struct styled *styled, int look, const char *text, int count);
int styled_width(const struct styled *styled);

/* Where the stretch of one look that starts at `start` ends. */
size_t styled_run_end(const struct styled *styled, size_t start);

/* Where the row that starts at *start ends, at a newline or by wrapping, between words if
 * `by_words`. Moves *start to the next row. */
size_t styled_wrap(const struct styled *styled, size_t *start, int columns, bool by_words);
