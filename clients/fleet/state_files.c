#include "state_files.h"

#include "clients/base/system/file.h"
#include "proto/support/alloc.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#define TEXT_BYTES_MAX 4096

static char *path_of(const char *folder, const char *name, struct planlatch_error *error) {
    AUTO_FREE char *below = alloc_format("fleet/%s/%s", folder, name);
    return file_state_path(below, error);
}

char *state_files_read(const char *folder, const char *name, struct planlatch_error *error) {
    AUTO_FREE char *path = path_of(folder, name, error);
    struct file_contents file = {0};
    errno = 0;
    if (path && file_read(path, TEXT_BYTES_MAX, &file, error))
        return file.data;
    error->code = errno == ENOENT ? PLANLATCH_ERROR_NOT_FOUND : PLANLATCH_ERROR_NOT_STORED;
    file_contents_deinit(&file);
    return NULL;
}

bool state_files_write(const char *folder, const char *name, const char *text,
                       struct planlatch_error *error) {
    AUTO_FREE char *path = path_of(folder, name, error);
    AUTO_FREE char *line = alloc_format("%s\n", text);
    return path && file_replace(path, planlatch_text_of(line), error);
}

void state_files_delete_older(const char *folder, int64_t age_ms) {
    AUTO_FREE char *path = path_of(folder, "", NULL);
    DIR *files = path ? opendir(path) : NULL;
    if (!files)
        return;
    struct stat about;
    for (const struct dirent *file; (file = readdir(files));)
        if (fstatat(dirfd(files), file->d_name, &about, 0) == 0 &&
            planlatch_time_now() - (int64_t)about.st_mtime * 1000 > age_ms)
            unlinkat(dirfd(files), file->d_name, 0);
    closedir(files);
}
