#include "setup.h"

#include "clients/agents/kit/settings/hook_settings.h"
#include "clients/agents/kit/settings/layers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "requests.h"

#include <string.h>

#define DUAL_OUTPUT "dualOutput"
#define FILES "/" DUAL_OUTPUT_FOLDER "/${" DUAL_OUTPUT_VARIABLE "}"

/* It makes the folder, without which Qwen silently writes no events. */
#define README DUAL_OUTPUT_FOLDER "/README"

static const struct settings_place settings = {"settings.json", JSONC_COMMENTS | JSONC_BOM};

static const struct {
    const char *setting, *ending;
} files[] = {{"jsonFile", FILES DUAL_OUTPUT_EVENTS}, {"inputFile", FILES DUAL_OUTPUT_COMMANDS}};

static bool is_ours(const json_t *dual_output, size_t file) {
    const char *path = fields_peek(dual_output, files[file].setting).data;
    return path && strstr(path, files[file].ending);
}

static bool set_dual_output(struct settings_file *file, const char *folder,
                            struct planlatch_error *error) {
    json_t *dual_output = settings_file_member(file, file->json, DUAL_OUTPUT, JSON_OBJECT, error);
    for (size_t i = 0; dual_output && i < COUNT_OF(files); i++) {
        if (fields_peek(dual_output, files[i].setting).length && !is_ours(dual_output, i))
            return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                                  "planlatch needs " DUAL_OUTPUT
                                  ".%s, and %s has another use for it",
                                  files[i].setting, file->path);
        fields_put_new(dual_output, files[i].setting,
                       json_sprintf("%s%s", folder, files[i].ending));
    }
    return dual_output != NULL;
}

bool qwen_install(const struct installation *installation, struct changes *changes,
                  struct planlatch_error *error) {
    /* SessionStart only starts the session's process, which opens the files before the first
     * prompt. */
    static const char *const events[][2] = {{"SessionStart"},
                                            {"UserPromptSubmit"},
                                            {"PostToolUse", "^" QWEN_PLAN_TOOL "$"},
                                            {"Notification"},
                                            {"Stop"},
                                            {"SessionEnd"}};
    /* Qwen goes on writing its conversations once planlatch is uninstalled. */
    AUTO_FREE char *folder = alloc_format("%s/" DUAL_OUTPUT_FOLDER, installation->folder);
    json_auto_t *hooks = json_object();
    for (size_t i = 0; i < COUNT_OF(events); i++)
        hook_settings_put_new(hooks, events[i][0], events[i][1],
                              hook_settings_tidying_hook(installation, HOOK_BRIEF_SECONDS, folder,
                                                         DUAL_OUTPUT_FILES));
    AUTO_SETTINGS struct settings_file file = {0};
    return settings_file_read(&file, installation->folder, &settings, error) &&
           set_dual_output(&file, installation->folder, error) &&
           changes_add_own_file(changes, installation->folder, README,
                                CHANGE_MARK "\nQwen Code talks with planlatch through files here. "
                                            "Keep this folder private.\n",
                                error) &&
           hook_settings_install(&file, installation->agent, hooks, changes, error);
}

bool qwen_remove(const struct installation *installation, struct changes *changes,
                 struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, installation->folder, &settings, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (is_ours(json_object_get(file.json, DUAL_OUTPUT), i))
            settings_file_put_back(&file, DUAL_OUTPUT, files[i].setting);
    return hook_settings_remove(&file, installation->agent, changes, error) &&
           changes_add_own_file(changes, installation->folder, README, NULL, error);
}

bool qwen_check(const struct installation *installation, struct planlatch_error *error) {
    json_auto_t *paths = json_pack("[s o s s]", "/etc/qwen-code/system-defaults.json",
                                   json_sprintf("%s/%s", installation->folder, settings.name),
                                   ".qwen/settings.json", "/etc/qwen-code/settings.json");
    return layers_check(paths, (struct obstacle[]){{NULL, "disableAllHooks", "true"}, {0}}, error);
}
