#include "loader.h"

#include "clients/base/program.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>

#define MARK "// Written by `planlatch setup`; `planlatch setup --remove` deletes it."

static char *loader_source(const struct loader *loader, const char *socket) {
    AUTO_FREE char *adapter = program_data_path(loader->adapter);
    json_auto_t *path = json_string(adapter);
    json_auto_t *options = json_pack("{ss*}", "socket", socket);
    AUTO_FREE char *path_text = alloc_check(json_dumps(path, JSON_ENCODE_ANY));
    AUTO_FREE char *options_text = alloc_check(json_dumps(options, 0));
    return alloc_format(MARK "\n"
                             "import { pathToFileURL } from \"node:url\";\n"
                             "%s\n"
                             "const { attach } = await import(pathToFileURL(%s).href);\n"
                             "await attach(%s, %s);\n",
                        loader->imports, path_text, loader->subject, options_text);
}

/* An absent `source` removes the file. */
static bool add_change(const struct loader *loader, const char *folder,
                       struct planlatch_text source, struct changes *changes,
                       struct planlatch_error *error) {
    AUTO_FREE char *path = alloc_format("%s/%s", folder, loader->path);
    AUTO_CONTENTS struct file_contents present = {0};
    if (!change_read(path, &present, error))
        return false;
    if (present.data && strncmp(present.data, MARK, strlen(MARK)) != 0)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "%s was not written by setup; move it aside", path);
    return changes_add(changes, path, source, CHANGE_OF_AGENT_FILE, error);
}

bool loader_install(const struct loader *loader, const char *folder, const char *socket,
                    struct changes *changes, struct planlatch_error *error) {
    AUTO_FREE char *source = loader_source(loader, socket);
    return add_change(loader, folder, planlatch_text_of(source), changes, error);
}

bool loader_remove(const struct loader *loader, const char *folder, struct changes *changes,
                   struct planlatch_error *error) {
    return add_change(loader, folder, (struct planlatch_text){0}, changes, error);
}

bool loader_is_installed(const struct loader *loader, const char *folder) {
    AUTO_FREE char *path = alloc_format("%s/%s", folder, loader->path);
    return access(path, F_OK) == 0;
}

bool loader_check(const struct loader *loader, struct planlatch_error *error) {
    AUTO_FREE char *adapter = program_data_path(loader->adapter);
    if (access(adapter, R_OK) < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%s: %s; reinstall planlatch", adapter,
                              strerror(errno));
    return true;
}
