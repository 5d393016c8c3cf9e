#include "setup.h"

#include "clients/agents/kit/settings/hook_settings.h"
#include "clients/agents/kit/settings/layers.h"
#include "settings.h"

#include <glob.h>

#define MANAGED "/etc/claude-code/managed-settings"

static const struct settings_place settings = {"settings.json", JSONC_BOM};

bool claude_install(const struct installation *installation, struct changes *changes,
                    struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    json_auto_t *wanted = claude_settings(installation);
    return settings_file_read(&file, installation->folder, &settings, error) &&
           hook_settings_install(&file, installation->agent, json_object_get(wanted, "hooks"),
                                 changes, error);
}

bool claude_remove(const struct installation *installation, struct changes *changes,
                   struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    return settings_file_read(&file, installation->folder, &settings, error) &&
           hook_settings_remove(&file, installation->agent, changes, error);
}

/* The organisation's files, weakest first. */
static json_t *managed_paths(void) {
    json_t *paths = json_pack("[s]", MANAGED ".json");
    glob_t found = {0};
    glob(MANAGED ".d/*.json", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        json_array_append_new(paths, json_string(found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

bool claude_check(const struct installation *installation, struct planlatch_error *error) {
    json_auto_t *managed = managed_paths();
    json_auto_t *all =
        json_pack("[o s s]", json_sprintf("%s/%s", installation->folder, settings.name),
                  ".claude/settings.json", ".claude/settings.local.json");
    json_array_extend(all, managed);
    return layers_check(all, (struct obstacle[]){{NULL, "disableAllHooks", "true"}, {0}}, error) &&
           layers_check(managed, (struct obstacle[]){{NULL, "allowManagedHooksOnly", "true"}, {0}},
                        error);
}
