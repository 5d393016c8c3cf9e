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

static bool fail_on(const char *path, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot change %s: %s", path,
                          strerror(errno));
}

/* `old` is NULL for a new file. */
static bool write_draft(int fd, struct planlatch_text text, const struct stat *old) {
    if (old && geteuid() == 0 && fchown(fd, old->st_uid, old->st_gid) < 0)
        return false;
    if (old && fchmod(fd, old->st_mode & ACCESSPERMS) < 0)
        return false;
    if (!file_write_fd(fd, text))
        return false;
    return fsync(fd) == 0;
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
    if (write_draft(fd, text, exists ? &status : NULL) && rename(draft, path) == 0)
        return true;
    fail_on(path, error);
    unlink(draft);
    return false;
}

static bool delete_file(const char *path, struct planlatch_error *error) {
    if (unlink(path) < 0)
        return fail_on(path, error);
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
        return delete_file(change->path, error);
    AUTO_FREE char *target = realpath(change->path, NULL);
    return replace(target ? target : change->path, file_text(&change->after), error);
}
