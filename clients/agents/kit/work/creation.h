/* When a working tree was made, and from what. git records neither, so its files have to tell. */
#pragma once

#include "clients/agents/kit/daemon/repository.h"

#include <stdbool.h>
#include <stdint.h>

/* Of a worktree that `git worktree add` made. 0 for a repository's main one. */
int64_t creation_time_of_worktree(const char *git_folder);

/* Also by `git init` or `git clone`. */
bool creation_is_after(const struct repository *repository, int64_t time);

/* The commit that was checked out into it. NULL if there was none, as after `git init`. Free it. */
char *creation_commit(const struct repository *repository);
