#include "program.h"

#include "proto/support/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>

static char *path_beside(int levels_up, const char *folder, const char *name) {
    char self[PATH_MAX] = "";
    char *above = readlink("/proc/self/exe", self, sizeof self - 1) < 0 ? "." : self;
    while (levels_up--)
        above = dirname(above);
    return alloc_format("%s/%s%s", above, folder, name);
}

char *program_path(const char *name) {
    return path_beside(1, "", name);
}

char *program_data_path(const char *name) {
    return path_beside(2, "share/planlatch/", name);
}

bool program_run(const char *const *argv, bool quiet) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = STDIN_FILENO; quiet && fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    pid_t child;
    int status = -1;
    if (posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ) == 0)
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}
