#include "setup.h"

#include "clients/agents/kit/extension/loader.h"
#include "clients/agents/kit/settings_file.h"

#define FLAGS "enabledFeatureFlags"
#define FLAG "EXTENSIONS"

static const struct loader loader = {
    .path = "extensions/planlatch/extension.mjs",
    .adapter = "copilot/adapter.mjs",
    .imports = "import { joinSession } from \"@github/copilot-sdk/extension\";\n",
    .subject = "await joinSession({})",
};

/* The handler makes Copilot send the prompts, and leaves each to be answered later. */
static const struct loader permissions_loader = {
    .path = "extensions/planlatch-permissions/extension.mjs",
    .adapter = "copilot/permissions.mjs",
    .imports = "import { joinSession } from \"@github/copilot-sdk/extension\";\n",
    .subject = "await joinSession({ onPermissionRequest: () => ({ kind: \"no-result\" }) })",
};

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
    if (!settings_file_install(&file, true, changes, error))
        return false;
    return loader_install(&loader, folder, socket, changes, error) &&
           (!loader_is_installed(&permissions_loader, folder) ||
            loader_install(&permissions_loader, folder, socket, changes, error));
}

bool copilot_install_permissions(const char *folder, const char *socket, struct changes *changes,
                                 struct planlatch_error *error) {
    /* One that is there already has been brought up to date with the other. */
    return loader_is_installed(&permissions_loader, folder) ||
           loader_install(&permissions_loader, folder, socket, changes, error);
}

bool copilot_remove(const char *folder, struct changes *changes, struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, folder, error))
        return false;
    if (!loader_remove(&loader, folder, changes, error) ||
        !loader_remove(&permissions_loader, folder, changes, error))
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
    return loader_check(&loader, error);
}
