#include "differences.h"

#include "proto/support/alloc.h"

#include <string.h>

#define CLOCK_LAG_MS 10 /* files get their times from a clock that moves in steps */

/* False if there is no such file, or only behind a link. */
static bool read_status(const char *root, const char *name, struct stat *status) {
    AUTO_FREE char *path = alloc_format("%s/%s", root, name);
    if (lstat(path, status) < 0)
        return false;
    *strrchr(path, '/') = '\0';
    AUTO_FREE char *folder = realpath(path, NULL);
    return folder && strcmp(folder, path) == 0;
}

bool difference_is_inside(const struct difference *change) {
    const struct entry *old = &change->old, *new = &change->new;
    if (new->mode != MODE_SUBMODULE || new->stamp == (old->mode == MODE_SUBMODULE ? old->stamp : 0))
        return false;
    return new->stamp || entry_has_same_id(old, new); /* or else they have been committed */
}

static bool has_changed(const struct difference *change, const struct manifest *before,
                        const char *root) {
    const struct entry *old = &change->old, *new = &change->new;
    if (old->id && new->id)
        return old->mode != new->mode || !entry_has_same_id(old, new) ||
               difference_is_inside(change);
    if (old->gap && old->gap == new->gap)
        return old->stamp != new->stamp;
    struct stat status;
    if (!old->path || !read_status(root, old->path, &status))
        return true;
    if (!new->path) /* one that is still there has come to be ignored */
        return !S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode);
    if (new->mode == MODE_SUBMODULE)
        return true;
    /* One side's content is not at hand, so the file's status has to tell. */
    return old->stamp ? old->stamp != (new->stamp ? new->stamp : stamp_of_status(&status))
                      : change_time_of(&status) >= before->heading.taken_at - CLOCK_LAG_MS;
}

struct differences differences_between(const struct manifest *old, const struct manifest *new,
                                       const char *root) {
    struct differences changes = {0};
    size_t capacity = 0;
    struct planlatch_text olds = old->entries, news = new->entries;
    struct entry before = manifest_next(&olds), after = manifest_next(&news);
    while (before.path || after.path) {
        int order = !after.path ? -1 : !before.path ? 1 : strcmp(before.path, after.path);
        struct difference change = {0};
        if (order <= 0) {
            change.old = before;
            before = manifest_next(&olds);
        }
        if (order >= 0) {
            change.new = after;
            after = manifest_next(&news);
        }
        if (!has_changed(&change, old, root))
            continue;
        if (changes.count == capacity) {
            capacity = capacity ? capacity * 2 : 64;
            changes.all = alloc_check(reallocarray(changes.all, capacity, sizeof change));
        }
        changes.all[changes.count++] = change;
    }
    return changes;
}

void differences_deinit(struct differences *changes) {
    free(changes->all);
}

const char *difference_path(const struct difference *change) {
    return change->new.path ? change->new.path : change->old.path;
}
