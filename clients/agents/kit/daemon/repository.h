/* The git repository that a folder is in. It is read from git's files, since a hook has no time to
 * start git, and git may not be installed. */
#pragma once

#include "proto/support/cleanup.h"

#include <planlatch/value.h>

/* Its paths have no links in them. */
struct repository {
    char *root;   /* of the working tree */
    char *git;    /* git's folder for that tree */
    char *shared; /* the one for all of the repository's worktrees */
};

#define AUTO_REPOSITORY CLEANUP(repository_deinit)

/* These leave it empty if there is none: at that root, or around that folder, which may be NULL. */
bool repository_open(struct repository *repository, const char *root);
bool repository_find(struct repository *repository, const char *folder);
void repository_deinit(struct repository *repository);

/* The start of a commit's id, if it is on no branch; NULL if that is unknown. Free it. */
char *repository_branch(const struct repository *repository);

/* Puts `repo`, which is the same for all of a repository's worktrees, `branch` and `root` into a
 * call's params. Nothing for a folder that is in no repository. */
void repository_add(json_t *params, const char *folder);
