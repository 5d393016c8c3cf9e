/* Reads one file's patch, as git writes it. It takes any text, and gives each line of it, so none
 * can hide. Not part of the public API. */
#pragma once

#include <planlatch/value.h>

#define PATCH_HUNK '@'   /* a hunk's heading */
#define PATCH_HEADER 'h' /* one of git's lines about the file, or a line of a binary patch */
#define PATCH_STRAY '?'  /* a line that git would not have written */

struct diff_line {
    char mark;                  /* ' ', '-' or '+'; in a patch, also those above */
    int old_number, new_number; /* from 1; 0 where that side lacks the line */
    struct planlatch_text text; /* borrowed, and as untrusted as the input */
    bool lacks_newline;         /* in a patch: it ends its file, with no line break */
};

/* Start from `{.rest = PATCH}`. */
struct patch_reader {
    struct planlatch_text rest;
    int old_next, new_next, old_left, new_left;
    enum {
        PATCH_IN_HEADER,
        PATCH_IN_BINARY,
        PATCH_AFTER_HUNK
    } place;
};

/* A line's text has no mark and no LF, and keeps any CR. False at the end. */
bool patch_next(struct patch_reader *reader, struct diff_line *line);
