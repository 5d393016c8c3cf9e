#include "seen.h"

#include "clients/base/file.h"
#include "proto/support/alloc.h"

#include <fcntl.h>
#include <inttypes.h>
#include <planlatch/paths.h>

static char *seen_path(void) {
    AUTO_FREE char *folder = planlatch_state_dir(NULL);
    return folder && planlatch_make_dirs(folder, NULL) ? alloc_format("%s/prompts-seen", folder)
                                                       : NULL;
}

int64_t seen_load(void) {
    AUTO_FREE char *path = seen_path();
    AUTO_CONTENTS struct file_contents contents = {0};
    return path && file_read(path, 64, &contents, NULL) ? strtoll(contents.data, NULL, 10) : 0;
}

void seen_save(int64_t time) {
    AUTO_FREE char *path = seen_path();
    AUTO_CLOSE int fd = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
    if (fd >= 0)
        dprintf(fd, "%" PRId64 "\n", time);
}
