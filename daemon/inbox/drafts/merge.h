/* The one rule for drafts that several windows write. A save is a change, from the draft that its
 * window showed to the one that it shows now, and only that change is made to the stored draft. So
 * a window that is behind can neither undo nor repeat what another did. */
#pragma once

#include <planlatch/error.h>

struct draft_change {
    const json_t *before, *after; /* `before` may be NULL, and then nothing is taken out */
};

/* Gives the stored draft with the change made. Where two windows changed one line or comment, both
 * forms stay. Of two edits the stored one moves to the array `displaced`. Fails if there would be
 * too many comments. */
json_t *merge_change(const json_t *stored, struct draft_change change, json_t *displaced,
                     struct planlatch_error *error);
