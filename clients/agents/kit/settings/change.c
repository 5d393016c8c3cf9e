#include "change.h"

#include "proto/support/alloc.h"

#include <assert.h>
#include <errno.h>
#include <planlatch/framing.h>
#include <sys/stat.h>

void changes_deinit(struct changes *changes) {
    for (struct change *change = changes->list; change < changes->list + changes->count; change++) {
        free(change->path);
        file_contents_deinit(&change->before);
        file_contents_deinit(&change->after);
    }
}

bool change_read(const char *path, struct file_contents *contents, struct planlatch_error *error) {
    if (file_read(path, PLANLATCH_LINE_MAX, contents, error))
        return true;
    if (errno != ENOENT)
        return false;
    struct stat status;
    if (lstat(path, &status) == 0)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%s is a symlink that leads nowhere",
                              path);
    return true;
}

bool changes_add(struct changes *changes, const char *path, struct planlatch_text after,
                 enum change_role role, struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents before = {0};
    if (!change_read(path, &before, error))
        return false;
    if (planlatch_text_equal(file_text(&before), after))
        return true;
    assert(changes->count < CHANGES_MAX);
    changes->list[changes->count++] = (struct change){
        .path = alloc_format("%s", path),
        .before = before,
        .after = {after.data ? alloc_string(after) : NULL, after.length},
        .role = role,
    };
    before = (struct file_contents){0};
    return true;
}

bool change_apply(const struct change *change, struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents now = {0};
    if (!change_read(change->path, &now, error))
        return false;
    if (!planlatch_text_equal(file_text(&now), file_text(&change->before)))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "something else has just changed %s; run setup again", change->path);
    if (!change->after.data)
        return unlink(change->path) == 0 || file_fail_to_change(change->path, error);
    AUTO_FREE char *target = realpath(change->path, NULL);
    return file_replace(target ? target : change->path, file_text(&change->after), error);
}
