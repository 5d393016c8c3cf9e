/* Which files a plan names. It is a plain comparison of its words with paths, and only a hint.
 *
 * A word names a file if it is its path or the end of that, a folder that it is in, or a pattern
 * that fits it. A word of prose, with no slash or dot and outside backticks, names only a file such
 * as Makefile. */
#pragma once

#include <planlatch/value.h>

struct plan_paths;

/* `root` is the repository's folder, and `folder` the session's. Both are absolute. */
struct plan_paths *plan_paths_new(struct planlatch_text plan, const char *root, const char *folder);
void plan_paths_free(struct plan_paths *paths);

/* Whether the plan names a file that has changed. `path` is from the root. */
bool plan_paths_take_changed(struct plan_paths *paths, const char *path);

/* Tells of any file of the repository, so that a word is known to be a path. */
void plan_paths_take_present(struct plan_paths *paths, const char *path);

/* The paths that it names and that fit no changed file, in the plan's order. */
json_t *plan_paths_untouched(const struct plan_paths *paths);
