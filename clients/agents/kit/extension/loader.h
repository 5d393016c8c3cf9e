/* The small file through which an agent loads its adapter from where planlatch is installed. */
#pragma once

#include "clients/agents/kit/descriptor.h"

/* `adapter` is a module under share/planlatch that exports attach(subject, {socket}). The file
 * defines `attach(subject)` from it, and ends with `code`. Once planlatch has gone, `attach` does
 * nothing and gives {}. */
struct loader {
    const char *path; /* in the agent's configuration folder */
    const char *adapter;
    const char *code;
};

/* Both refuse to touch a file that setup did not write. */
bool loader_install(const struct loader *loader, const struct installation *installation,
                    struct changes *changes, struct planlatch_error *error);
bool loader_remove(const struct loader *loader, const char *folder, struct changes *changes,
                   struct planlatch_error *error);

/* Whether its file is there. */
bool loader_is_installed(const struct loader *loader, const char *folder);

/* False if the adapter is not where the file looks for it. */
bool loader_check(const struct loader *loader, struct planlatch_error *error);
