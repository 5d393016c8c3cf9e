/* Joining the drafts of two UIs that wrote without hearing of each other. Something that was
 * deleted may come back, but nothing that was typed is lost. */
#pragma once

#include <planlatch/error.h>

/* Adds to `draft` whatever only `earlier` has. Where both have an edit, the earlier one goes to the
 * array `displaced`. Fails if there would be too many comments. */
bool merge_drafts(json_t *draft, const json_t *earlier, json_t *displaced,
                  struct planlatch_error *error);
