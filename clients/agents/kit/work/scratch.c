#include "scratch.h"

#include "clients/base/system/file.h"
#include "proto/support/alloc.h"

#include <dirent.h>
#include <fcntl.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#define TRIES_MAX 3 /* a sweep may take a new folder before it is locked */

static char *parent_folder(struct planlatch_error *error) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return alloc_format("%s/planlatch/work", cache);
    if (home && home[0] == '/')
        return alloc_format("%s/.cache/planlatch/work", home);
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "neither XDG_CACHE_HOME nor HOME names a folder");
    return NULL;
}

/* -1 if another process has it. */
static int take_lock(const char *folder) {
    AUTO_FREE char *path = alloc_format("%s/lock", folder);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock >= 0 && (flock(lock, LOCK_EX | LOCK_NB) < 0 || access(path, F_OK) < 0)) {
        close(lock);
        return -1;
    }
    return lock;
}

bool scratch_make(struct scratch *scratch, struct planlatch_error *error) {
    AUTO_FREE char *parent = parent_folder(error);
    if (!parent || !planlatch_make_dirs(parent, error))
        return false;
    for (int i = 0; i < TRIES_MAX; i++) {
        AUTO_FREE char *path = alloc_format("%s/XXXXXX", parent);
        if (mkdtemp(path) && (scratch->lock = take_lock(path)) >= 0) {
            scratch->path = TAKE(path);
            /* The home folder may itself be a repository. */
            return scratch_write(scratch->path, ".gitignore", planlatch_text_of("*\n"), error);
        }
    }
    return file_fail_to_change(parent, error);
}

void scratch_deinit(struct scratch *scratch) {
    if (scratch->path)
        close(scratch->lock);
    free(TAKE(scratch->path));
}

void scratch_each(const char *folder, void (*visit)(const char *path, void *context),
                  void *context) {
    DIR *files = opendir(folder);
    if (!files)
        return;
    for (const struct dirent *file; (file = readdir(files));) {
        AUTO_FREE char *path = alloc_format("%s/%s", folder, file->d_name);
        if (strcmp(file->d_name, ".") != 0 && strcmp(file->d_name, "..") != 0)
            visit(path, context);
    }
    closedir(files);
}

static void remove_one(const char *path, void *context) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        scratch_each(path, remove_one, context);
    remove(path);
}

void scratch_remove(const char *path) {
    remove_one(path, NULL);
}

static void remove_if_unused(const char *path, void *own) {
    AUTO_CLOSE int lock = strcmp(path, own) == 0 ? -1 : take_lock(path);
    if (lock >= 0)
        scratch_remove(path);
}

void scratch_sweep(const struct scratch *own) {
    AUTO_FREE char *parent = parent_folder(NULL);
    scratch_each(parent, remove_if_unused, own->path);
}

bool scratch_write(const char *folder, const char *name, struct planlatch_text text,
                   struct planlatch_error *error) {
    AUTO_FREE char *draft = alloc_format("%s/draft", folder);
    AUTO_FREE char *path = alloc_format("%s/%s", folder, name);
    AUTO_CLOSE int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    /* A rename over another file would make ext4 write this one to the disk. */
    unlink(path);
    return (fd >= 0 && file_write_fd(fd, text) && rename(draft, path) == 0) ||
           file_fail_to_change(path, error);
}
