/* A new git worktree for an agent. It goes beside the one that it is made from, and is named
 * REPOSITORY-BRANCH. */
#pragma once

#include <planlatch/error.h>

/* Start from {0}. */
struct worktree {
    char *source;     /* the folder that it was made from */
    char *path;       /* NULL until it is there */
    char *folder;     /* its counterpart of `source`, which may be below its top */
    char *new_branch; /* NULL if the branch was there before */
};

void worktree_deinit(struct worktree *worktree);

/* A branch that does not exist is made: from a remote's of that name, or else from HEAD. After a
 * failure, call worktree_undo. */
bool worktree_add(struct worktree *worktree, const char *source, const char *branch,
                  struct planlatch_error *error);

/* Takes it away again, with a branch that it made. Unless `force`, one that has changes stays. */
void worktree_undo(const struct worktree *worktree, bool force);
