#include "kit/wiring.h"

#include "proto/support/alloc.h"

#include <pwd.h>
#include <string.h>

const struct wiring *const wirings[] = {&claude_wiring, &copilot_wiring, NULL};

char *wiring_folder(const struct wiring *wiring) {
    const char *given = getenv(wiring->folder_variable), *home = getenv("HOME");
    if (given && *given)
        return alloc_format("%s", given);
    const struct passwd *user = home ? NULL : getpwuid(geteuid());
    return alloc_format("%s/%s", user ? user->pw_dir : home ? home : "", wiring->folder_in_home);
}

bool wiring_agent_is_installed(const struct wiring *wiring) {
    AUTO_FREE char *folder = wiring_folder(wiring);
    bool found = access(folder, F_OK) == 0;
    for (const char *path = getenv("PATH"); !found && path && *path; path += strspn(path, ":")) {
        int length = (int)strcspn(path, ":");
        AUTO_FREE char *program = alloc_format("%.*s/%s", length, path, wiring->program);
        found = access(program, X_OK) == 0;
        path += length;
    }
    return found;
}
