/* The git repository that a folder is in. It is read from git's files, since a hook has no time to
 * start git, and git may not be installed. */
#pragma once

#include <planlatch/value.h>

/* Puts `repo`, which is the same for all of a repository's worktrees, and `branch` into a call's
 * params. Nothing for a folder that is in no repository. */
void repository_add(json_t *params, const char *folder);
