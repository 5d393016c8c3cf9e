#include "setup.h"

#include "clients/agents/kit/settings_file.h"
#include "clients/base/program.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>

#define FLAGS "enabledFeatureFlags"
#define FLAG "EXTENSIONS"
#define EXTENSION "extensions/planlatch/extension.mjs"
#define FIRST_LINE "// Written by `planlatch setup`; `planlatch setup --remove` deletes it.\n"

static char *extension_source(const char *socket) {
    AUTO_FREE char *adapter = program_data_path("copilot/adapter.mjs");
    json_auto_t *options = json_pack("{ss*}", "socket", socket);
    json_auto_t *path = json_string(adapter);
    AUTO_FREE char *options_text = json_dumps(options, 0);
    AUTO_FREE char *path_text = json_dumps(path, JSON_ENCODE_ANY);
    return alloc_format(FIRST_LINE
                        "import { pathToFileURL } from \"node:url\";\n"
                        "import { joinSession } from \"@github/copilot-sdk/extension\";\n\n"
                        "const { attach } = await import(pathToFileURL(%s).href);\n"
                        "await attach(await joinSession({}), %s);\n",
                        path_text, options_text);
}

/* An absent `source` removes it. */
static bool set_extension(const char *folder, const char *source, struct changes *changes,
                          struct planlatch_error *error) {
    AUTO_FREE char *path = alloc_format("%s/" EXTENSION, folder);
    AUTO_CONTENTS struct file_contents present = {0};
    if (!change_read(path, &present, error))
        return false;
    if (present.data && strncmp(present.data, FIRST_LINE, strlen(FIRST_LINE) - 1) != 0)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "%s was not written by setup; move it aside", path);
    return changes_add(changes, path, planlatch_text_of(source), CHANGE_OF_AGENT_FILE, error);
}

bool copilot_install(const char *folder, const char *socket, struct changes *changes,
                     struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, folder, error))
        return false;
    json_t *flags = settings_file_member(&file, file.json, FLAGS, JSON_OBJECT, error);
    if (!flags)
        return false;
    /* Copilot loads no extension without it. Its `experimental` setting would turn on more. */
    json_object_set_new(flags, FLAG, json_true());
    AUTO_FREE char *source = extension_source(socket);
    return settings_file_install(&file, true, changes, error) &&
           set_extension(folder, source, changes, error);
}

bool copilot_remove(const char *folder, struct changes *changes, struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, folder, error) || !set_extension(folder, NULL, changes, error))
        return false;
    /* With no backup the flag was set already, and is not ours to unset. */
    if (!file.backup || !changes->count)
        return true;
    json_t *flags = json_object_get(file.json, FLAGS);
    const json_t *earlier = json_object_get(file.backup, FLAGS);
    if (json_object_get(earlier, FLAG))
        json_object_set(flags, FLAG, json_object_get(earlier, FLAG));
    else
        json_object_del(flags, FLAG);
    if (!json_object_size(flags) && !earlier)
        json_object_del(file.json, FLAGS);
    return settings_file_remove(&file, changes, error);
}

bool copilot_check(const char *folder, struct planlatch_error *error) {
    (void)folder;
    AUTO_FREE char *adapter = program_data_path("copilot/adapter.mjs");
    return access(adapter, R_OK) == 0 ||
           planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%s: %s; reinstall planlatch", adapter,
                          strerror(errno));
}
