#include "change.h"

#include "proto/support/alloc.h"

#include <assert.h>
#include <errno.h>
#include <libgen.h>
#include <planlatch/framing.h>
#include <planlatch/paths.h>
#include <string.h>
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
    struct stat status;
    if (errno != ENOENT)
        return false;
    return lstat(path, &status) < 0 || planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                                                      "%s is a symlink that leads nowhere", path);
}

bool changes_add(struct changes *changes, const char *path, struct planlatch_text after,
                 bool is_backup, struct planlatch_error *error) {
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
        .is_backup = is_backup,
    };
    before = (struct file_contents){0};
    return true;
}

static bool fail_on(const char *path, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot change %s: %s", path,
                          strerror(errno));
}

static bool replace(const char *path, struct planlatch_text text, struct planlatch_error *error) {
    AUTO_FREE char *folder = alloc_format("%s", path);
    if (!planlatch_make_dirs(dirname(folder), error))
        return false;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && access(path, W_OK) < 0)
        return fail_on(path, error);
    AUTO_FREE char *draft = alloc_format("%s.XXXXXX", path);
    AUTO_CLOSE int fd = mkstemp(draft);
    if (fd < 0)
        return fail_on(path, error);
    bool keeps_owner = !exists || geteuid() != 0 || fchown(fd, status.st_uid, status.st_gid) == 0;
    if (keeps_owner && (!exists || fchmod(fd, status.st_mode & ACCESSPERMS) == 0) &&
        file_write_fd(fd, text) && fsync(fd) == 0 && rename(draft, path) == 0)
        return true;
    fail_on(path, error);
    unlink(draft);
    return false;
}

bool change_apply(const struct change *change, struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents now = {0};
    if (!change_read(change->path, &now, error))
        return false;
    if (!planlatch_text_equal(file_text(&now), file_text(&change->before)))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "something else has just changed %s; run setup again", change->path);
    if (!change->after.data)
        return unlink(change->path) == 0 || fail_on(change->path, error);
    AUTO_FREE char *target = realpath(change->path, NULL);
    return replace(target ? target : change->path, file_text(&change->after), error);
}
