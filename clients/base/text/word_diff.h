/* The words that differ between a removed line and the added line that took its place. */
#pragma once

#include "diff.h"

/* For each line of a diff, the index of the line that it is compared with, or its own. Free it. */
size_t *word_diff_partners(const struct diff *diff);

/* Cuts a line into pieces, which are in turn the same as in `other` and not. NULL if the two have
 * too little in common for that to help. Both are safe text. */
json_t *word_diff_pieces(const char *line, const char *other);
