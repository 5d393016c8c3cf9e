#include "empty_folders.h"

#include "clients/agents/kit/session/folder.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <dirent.h>
#include <string.h>

/* Goes up from that path for as long as it is longer than `kept` bytes. */
static void remove_upwards(const char *folder, const char *name, size_t kept) {
    AUTO_FREE char *path = alloc_format("%s/%s", folder, name);
    for (char *end = strchr(path, '\0'); end && (size_t)(end - path) > kept;
         end = strrchr(path, '/')) {
        *end = '\0';
        rmdir(path);
    }
}

/* An adapter may have made folders of its own. */
static void remove_work_folders(const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (string_after(entry->d_name, "planlatch"))
            remove_upwards(folder, entry->d_name, strlen(folder));
    closedir(entries);
}

void empty_folders_remove(const struct agent *agent) {
    AUTO_FREE char *folder = agent_folder(agent);
    for (const struct own_file *own = agent->setup->files; own->path; own++)
        remove_upwards(folder, own->path, strlen(folder));
    remove_work_folders(folder);
    size_t given = planlatch_text_of(getenv(agent->folder_variable)).length;
    remove_upwards(folder, "", given ? given + 1 : strlen(folder) - strlen(agent->folder_in_home));
}
