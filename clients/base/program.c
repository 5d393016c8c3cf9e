#include "program.h"

#include "proto/support/alloc.h"

#include <libgen.h>
#include <limits.h>
#include <uv.h>

static char *path_beside(int levels_up, const char *folder, const char *name) {
    char self[PATH_MAX];
    size_t size = sizeof self;
    char *above = uv_exepath(self, &size) == 0 ? self : ".";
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

static void on_exited(uv_process_t *child, int64_t status, int signal) {
    bool *succeeded = child->data;
    *succeeded = status == 0 && signal == 0;
    uv_close((uv_handle_t *)child, NULL);
}

bool program_run(const char *const *argv, bool quiet) {
    uv_stdio_container_t stdio[STDERR_FILENO + 1];
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        stdio[fd] =
            (uv_stdio_container_t){.flags = quiet ? UV_IGNORE : UV_INHERIT_FD, .data.fd = fd};
    uv_process_options_t options = {
        .file = argv[0],
        .args = (char **)argv,
        .stdio = stdio,
        .stdio_count = COUNT_OF(stdio),
        .exit_cb = on_exited,
    };

    /* A loop of its own, so that none of the caller's callbacks run meanwhile. */
    uv_loop_t loop;
    if (uv_loop_init(&loop) < 0)
        return false;
    bool succeeded = false;
    uv_process_t child = {.data = &succeeded};
    if (uv_spawn(&loop, &child, &options) < 0)
        uv_close((uv_handle_t *)&child, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return succeeded;
}
