/* Changes to files, worked out in full before any is made. */
#pragma once

#include "clients/base/system/file.h"

#define CHANGES_MAX 5 /* the own files, the settings and their backup */

enum change_role {
    CHANGE_OF_AGENT_FILE,
    CHANGE_OF_BACKUP,
};

struct change {
    char *path;
    struct file_contents before, after; /* no data: the file does not exist */
    enum change_role role;
};

struct changes {
    struct change list[CHANGES_MAX];
    size_t count;
    /* What keeps them from working. Its code is 0 if nothing does. */
    struct planlatch_error obstacle;
};

#define AUTO_CHANGES CLEANUP(changes_deinit)

void changes_deinit(struct changes *changes);

/* A missing file is no failure: it has no data. */
bool change_read(const char *path, struct file_contents *contents, struct planlatch_error *error);

/* Adds a change, unless the file is like that already. An absent `after` deletes it. */
bool changes_add(struct changes *changes, const char *path, struct planlatch_text after,
                 enum change_role role, struct planlatch_error *error);

/* Replaces the file atomically, keeping its mode and any symlink that leads to it. */
bool change_apply(const struct change *change, struct planlatch_error *error);
