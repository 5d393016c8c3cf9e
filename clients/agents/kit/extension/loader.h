/* The small file through which an agent loads its adapter from where planlatch is installed. */
#pragma once

#include "clients/agents/kit/change.h"

/* `adapter` is a module under share/planlatch that exports attach(subject, {socket}). The file has
 * the lines `imports`, and calls attach on the expression `subject`. */
struct loader {
    const char *path; /* in the agent's configuration folder */
    const char *adapter;
    const char *imports, *subject;
};

/* Both refuse to touch a file that setup did not write. */
bool loader_install(const struct loader *loader, const char *folder, const char *socket,
                    struct changes *changes, struct planlatch_error *error);
bool loader_remove(const struct loader *loader, const char *folder, struct changes *changes,
                   struct planlatch_error *error);

/* Whether its file is there. */
bool loader_is_installed(const struct loader *loader, const char *folder);

/* False if the adapter is not where the file looks for it. */
bool loader_check(const struct loader *loader, struct planlatch_error *error);
