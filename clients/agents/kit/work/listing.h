/* Sets a working tree against the user's index, as `git status` does. */
#pragma once

#include "git.h"
#include "manifest.h"

/* A file that the index does not speak for: it is new or changed, git was told not to watch it, or
 * it is a submodule. */
struct loose_file {
    char *path;
    char *id;      /* the index's, or NULL; later its own */
    unsigned mode; /* the same, or 0 */
    uint64_t stamp;
    int64_t size, changed_at;
    uint32_t crowd;     /* for the snapshot */
    mode_t status_mode; /* 0 if it has gone */
    char gap;
    bool is_tracked;
    bool has_own_id;
};

struct listing {
    struct buffer clean;      /* entries of a manifest. A loose file overrides one with its path */
    struct loose_file *loose; /* in the order of their paths */
    size_t count, capacity;
    int64_t last_change;
    int root; /* the folder, open */
};

#define AUTO_LISTING CLEANUP(listing_deinit)

/* Call listing_deinit, whatever this gives. */
bool listing_take(struct listing *listing, const struct git *git);
void listing_deinit(struct listing *listing);

/* Adds the files of a commit or a tree, as entries of a manifest. */
bool listing_add_tree(struct buffer *out, const struct git *git, const char *id);

/* NULL if no loose file has that path. */
struct loose_file *listing_find(const struct listing *listing, const char *path);

/* Notes the time of a file's last change, or if it has gone, its folder's. */
void listing_note_change(struct listing *listing, const char *path);
