/* Turns changes into the `files` of a turn's work, within its limits. */
#pragma once

#include "differences.h"
#include "git.h"

/* Gives {files, moreFiles?}, or NULL. */
json_t *patches_make(const struct git *git, struct differences changes);

/* Drops patches until those of both diffs fit in one call. `turn` may be NULL. */
void patches_fit(json_t *task, json_t *turn);
