/* Takes snapshots of a working tree. The content of a file that the user's index has stays in the
 * user's objects. That of any other goes into ours, within a budget. */
#pragma once

#include "git.h"

#define SNAPSHOT_LAST "last"

/* Writes the manifest SNAPSHOT_LAST in our git folder. It reads no file that is as it was in the
 * one before. */
bool snapshot_take(const struct git *git);

/* Keeps SNAPSHOT_LAST under that name. The second keeps only the files unchanged since `time`. */
bool snapshot_keep(const struct git *git, const char *name);
bool snapshot_keep_older(const struct git *git, int64_t time, const char *name);

/* Writes a manifest of that name, for a working tree that was just as this commit has it. */
bool snapshot_of_commit(const struct git *git, const char *commit, const char *name);

/* Removes those of our objects that none of the named manifests needs. */
void snapshot_prune(const char *folder, const char *const *names);
