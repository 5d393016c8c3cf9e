#include "program.h"

#include "proto/alloc.h"

#include <libgen.h>
#include <limits.h>

char *program_path(const char *name) {
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return alloc_format("%s", name);
    return alloc_format("%s/%s", dirname(self), name);
}
