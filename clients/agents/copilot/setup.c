#include "setup.h"

#include "clients/agents/kit/extension/loader.h"
#include "clients/agents/kit/settings/layers.h"
#include "clients/agents/kit/settings/settings_file.h"

#define FLAGS "enabledFeatureFlags"
#define FLAG "EXTENSIONS"
#define IMPORT "import { joinSession } from \"@github/copilot-sdk/extension\";\n"

static const struct settings_place settings = {"settings.json",
                                               JSONC_COMMENTS | JSONC_TRAILING_COMMAS | JSONC_BOM};

static const struct loader loader = {
    .path = "extensions/planlatch/extension.mjs",
    .adapter = "copilot/adapter.mjs",
    .code = IMPORT "await attach(await joinSession({}));\n",
};

/* The handler makes Copilot send the prompts, and leaves each to be answered later. */
static const struct loader permissions_loader = {
    .path = "extensions/planlatch-permissions/extension.mjs",
    .adapter = "copilot/permissions.mjs",
    .code = IMPORT "const onPermissionRequest = () => ({ kind: \"no-result\" });\n"
                   "await attach(await joinSession({ onPermissionRequest }));\n",
};

bool copilot_install(const struct installation *installation, struct changes *changes,
                     struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, installation->folder, &settings, error))
        return false;
    json_t *flags = settings_file_member(&file, file.json, FLAGS, JSON_OBJECT, error);
    if (!flags)
        return false;
    /* Copilot loads no extension without it. Its `experimental` setting would turn on more. */
    json_object_set_new(flags, FLAG, json_true());
    bool takes_permissions =
        installation->permissions || loader_is_installed(&permissions_loader, installation->folder);
    return settings_file_install(&file, true, changes, error) &&
           loader_install(&loader, installation, changes, error) &&
           (!takes_permissions ||
            loader_install(&permissions_loader, installation, changes, error));
}

bool copilot_remove(const struct installation *installation, struct changes *changes,
                    struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!loader_remove(&loader, installation->folder, changes, error) ||
        !loader_remove(&permissions_loader, installation->folder, changes, error) ||
        !settings_file_read(&file, installation->folder, &settings, error))
        return false;
    /* With no backup the flag was set already, and is not ours to unset. */
    if (!file.backup || !changes->count)
        return true;
    settings_file_put_back(&file, FLAGS, FLAG);
    return settings_file_remove(&file, changes, error);
}

bool copilot_check(const struct installation *installation, struct planlatch_error *error) {
    static const struct obstacle obstacles[] = {
        {"extensions", "mode", "\"disabled\""},
        {"extensions", "disabledExtensions", "\"user:planlatch\""},
        {0},
    };
    json_auto_t *paths =
        json_pack("[o]", json_sprintf("%s/%s", installation->folder, settings.name));
    return layers_check(paths, obstacles, error) && loader_check(&loader, error);
}
