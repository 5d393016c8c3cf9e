#include "program.h"

#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <uv.h>

static char *path_beside(int levels_up, const char *folder, const char *name) {
    char self[PATH_MAX];
    size_t size = sizeof self;
    char *above = uv_exepath(self, &size) == 0 ? self : ".";
    while (levels_up--)
        above = dirname(above);
    return alloc_format("%s/%s%s", strcmp(above, "/") == 0 ? "" : above, folder, name);
}

char *program_path(const char *name) {
    return path_beside(1, "", name);
}

char *program_data_path(const char *name) {
    return path_beside(2, "share/planlatch/", name);
}

char *program_on_path(const char *name) {
    for (const char *path = getenv("PATH"); path && *path; path += strspn(path, ":")) {
        int length = (int)strcspn(path, ":");
        AUTO_FREE char *program = alloc_format("%.*s/%s", length, path, name);
        if (access(program, X_OK) == 0)
            return TAKE(program);
        path += length;
    }
    return NULL;
}

/* Takes over `path`. Its folder is resolved only if it is relative. */
static char *absolute_if_same(char *path, const char *real) {
    AUTO_FREE char *given = path;
    AUTO_FREE char *target = given ? realpath(given, NULL) : NULL;
    if (!target || strcmp(target, real) != 0 || strcmp(strrchr(given, '/'), "/planlatch") != 0)
        return NULL;
    if (given[0] == '/')
        return TAKE(given);
    AUTO_FREE char *folder = realpath(dirname(given), NULL);
    return folder ? alloc_format("%s/planlatch", folder) : NULL;
}

char *program_route(int route) {
    AUTO_FREE char *real = program_path("planlatch");
    if (route == 0 && strchr(linux_program_name(), '/'))
        return absolute_if_same(alloc_format("%s", linux_program_name()), real);
    if (route == 1)
        return absolute_if_same(program_on_path("planlatch"), real);
    return route ? TAKE(real) : NULL;
}
