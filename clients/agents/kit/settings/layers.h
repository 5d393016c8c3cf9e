/* For doctor: settings that an agent merges from several files. */
#pragma once

#include <planlatch/error.h>

/* A setting that keeps planlatch from running. */
struct obstacle {
    const char *group; /* the top-level object that holds it; NULL if it is at the top */
    const char *name;  /* NULL ends a list of these */
    const char *value; /* as JSON. A list is an obstacle if it holds this */
};

/* `paths` lists the files, weakest first. The strongest that has a setting decides, but lists add
 * up. The error names the setting and its file. */
bool layers_check(const json_t *paths, const struct obstacle *obstacles,
                  struct planlatch_error *error);
