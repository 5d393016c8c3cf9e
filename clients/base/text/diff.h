/* A line diff, shared by every UI. Its lines are those of source_lines.h. */
#pragma once

#include "proto/items/patch.h"
#include "proto/support/cleanup.h"
#include <planlatch/value.h>

/* Limits on the lines of both texts from the first change to the last: on all of them, and on those
 * that both texts have but that must be removed or added. */
#define DIFF_LINES_MAX 400000
#define DIFF_EDITS_MAX 2000

#define DIFF_ROUGH_NOTICE                                                                          \
    "Too much has changed to match the lines, so all between the first change and the last are "   \
    "shown as replaced."

struct diff {
    struct diff_line *lines;
    size_t count, added, removed;
    bool is_rough; /* it was past a limit, as DIFF_ROUGH_NOTICE tells the reader */
};

#define AUTO_DIFF CLEANUP(diff_deinit)

/* Every line of both texts, in order: a shortest diff, unless it is rough. */
struct diff diff_of(struct planlatch_text old_text, struct planlatch_text new_text);
void diff_deinit(struct diff *diff);

/* Whether a line is a change, or within three lines of one. */
bool diff_is_near_change(const struct diff *diff, size_t index);
