#include "creation.h"

#include "clients/base/system/file.h"
#include "manifest.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "scratch.h"

#include <planlatch/framing.h>
#include <string.h>

int64_t creation_time_of_worktree(const char *git_folder) {
    AUTO_FREE char *path = alloc_format("%s/commondir", git_folder);
    struct stat status;
    return stat(path, &status) == 0 ? change_time_of(&status) : 0;
}

static void note_oldest(const char *path, void *context) {
    int64_t *oldest = context;
    struct stat status;
    if (lstat(path, &status) == 0 && (!*oldest || change_time_of(&status) < *oldest))
        *oldest = change_time_of(&status);
}

/* git rewrites most of its folder's entries, but leaves some, such as commondir or hooks/. */
bool creation_is_after(const struct repository *repository, int64_t time) {
    int64_t oldest = 0;
    scratch_each(repository->git, note_oldest, &oldest);
    return oldest > time;
}

/* The log's first line has an id of zeros, that commit's, and after a tab what led to it. */
char *creation_commit(const struct repository *repository) {
    AUTO_FREE char *path = alloc_format("%s/logs/HEAD", repository->git);
    AUTO_CONTENTS struct file_contents log = {0};
    if (!file_read_regular(path, PLANLATCH_LINE_MAX, &log))
        return NULL;
    size_t length = strspn(log.data, "0");
    if (log.data[length] != ' ' || strspn(log.data + length + 1, "0123456789abcdef") != length ||
        string_after(strpbrk(log.data, "\t\n"), "\tcommit (initial)"))
        return NULL;
    return alloc_string((struct planlatch_text){log.data + length + 1, length});
}
