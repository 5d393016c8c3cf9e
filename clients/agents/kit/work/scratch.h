/* A session's private folder. It is in the user's cache folder and not in /tmp, where an agent in a
 * sandbox could write the settings that git runs with. A lock shows that it is in use. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

struct scratch {
    char *path; /* NULL until it is made */
    int lock;
};

bool scratch_make(struct scratch *scratch, struct planlatch_error *error);

/* Lets go of it, and leaves its files. A child that has `lock` open keeps it in use. */
void scratch_deinit(struct scratch *scratch);

/* Removes the folders of sessions that were killed. */
void scratch_sweep(const struct scratch *own);

/* Removes a file, or a folder and all that is in it. It follows no link. */
void scratch_remove(const char *path);

/* All at once, and not synced: nothing here outlasts the session. */
bool scratch_write(const char *folder, const char *name, struct planlatch_text text,
                   struct planlatch_error *error);

void scratch_each(const char *folder, void (*visit)(const char *path, void *context),
                  void *context);
