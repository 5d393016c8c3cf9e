/* A line diff, shared by every UI. Lines that differ only in LF or CRLF are equal. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/value.h>

struct diff_line {
    char mark;                  /* ' ', '-' or '+' */
    int old_number, new_number; /* from 1; 0 where that side lacks the line */
    struct planlatch_text text; /* borrowed, and as untrusted as the input */
};

struct diff {
    struct diff_line *lines;
    size_t count, added, removed;
};

#define AUTO_DIFF CLEANUP(diff_deinit)

/* Every line of both texts, in order. It is a shortest diff unless more than 2,000 lines that both
 * texts have were moved about; then that stretch shows as removed and added. */
struct diff diff_of(struct planlatch_text old, struct planlatch_text new);
void diff_deinit(struct diff *diff);

/* Whether a line is a change, or within three lines of one. */
bool diff_is_near_change(const struct diff *diff, size_t index);
