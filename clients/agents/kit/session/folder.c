#include "folder.h"

#include "proto/support/alloc.h"

#include <pwd.h>

static const char *home_folder(void) {
    const char *home = getenv("HOME");
    if (home)
        return home;
    const struct passwd *user = getpwuid(geteuid());
    return user ? user->pw_dir : "";
}

char *agent_folder(const struct agent *agent) {
    const char *given = getenv(agent->folder_variable), *inner = agent->folder_in_variable;
    if (given && *given)
        return alloc_format("%s%s%s", given, inner ? "/" : "", inner ? inner : "");
    return alloc_format("%s/%s", home_folder(), agent->folder_in_home);
}
