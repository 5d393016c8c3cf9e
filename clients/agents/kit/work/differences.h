/* The files that differ between two snapshots. */
#pragma once

#include "manifest.h"

struct difference {
    struct entry old, new; /* they borrow from the manifests */
};

struct differences {
    struct difference *all; /* in the order of their paths */
    size_t count;
};

#define AUTO_DIFFERENCES CLEANUP(differences_deinit)

/* `new` is of the working tree at `root`, as that is now. */
struct differences differences_between(const struct manifest *old, const struct manifest *new,
                                       const char *root);
void differences_deinit(struct differences *changes);

const char *difference_path(const struct difference *change);

/* Whether it is a submodule whose uncommitted changes are not what they were. */
bool difference_is_inside(const struct difference *change);
