#include "setup.h"

#include "clients/agents/kit/settings/hook_settings.h"
#include "clients/agents/kit/settings/jsonc.h"
#include "clients/agents/kit/settings/layers.h"
#include "held_call.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define POLICY "policies/planlatch.toml"

static const struct settings_place settings = {"settings.json", JSONC_COMMENTS};

/* Gemini shows the name while the hook runs. Its timeouts are in milliseconds. */
static void put(json_t *hooks, const struct installation *installation, const char *event,
                const char *matcher) {
    json_int_t seconds = matcher ? HOOK_WAITING_SECONDS : HOOK_BRIEF_SECONDS;
    json_t *hook = hook_settings_shell_hook(installation, seconds * 1000);
    fields_put_new(hook, "name", json_string(matcher ? HOOK_WAITING_WORDS : "planlatch"));
    hook_settings_put_new(hooks, event, matcher, hook);
}

bool gemini_install(const struct installation *installation, struct changes *changes,
                    struct planlatch_error *error) {
    static const char *const brief[] = {"BeforeAgent", "AfterAgent", "AfterTool", "Notification",
                                        "SessionEnd"};
    json_auto_t *hooks = json_object();
    put(hooks, installation, "BeforeTool", "^(" GEMINI_PLAN_TOOL "|" GEMINI_QUESTION_TOOL ")$");
    for (size_t i = 0; i < COUNT_OF(brief); i++)
        put(hooks, installation, brief[i], NULL);
    AUTO_FREE char *rule = approval_link_rules(installation->folder);
    if (!rule)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "%s is not UTF-8",
                              installation->folder);
    AUTO_FREE char *policy = alloc_format(
        "# " CHANGE_MARK
        "\n# These allow only a link that planlatch makes once you have approved a plan.\n%s",
        rule);
    AUTO_SETTINGS struct settings_file file = {0};
    return settings_file_read(&file, installation->folder, &settings, error) &&
           hook_settings_install(&file, installation->agent, hooks, changes, error) &&
           changes_add_own_file(changes, installation->folder, POLICY, policy, error);
}

bool gemini_remove(const struct installation *installation, struct changes *changes,
                   struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    return changes_add_own_file(changes, installation->folder, POLICY, NULL, error) &&
           settings_file_read(&file, installation->folder, &settings, error) &&
           hook_settings_remove(&file, installation->agent, changes, error);
}

/* The longest rule that covers this folder decides. A folder with none is asked about at start. */
static bool check_folder_is_trusted(const char *gemini_folder, struct planlatch_error *error) {
    AUTO_FREE char *path = alloc_format("%s/trustedFolders.json", gemini_folder);
    AUTO_FREE char *here = getcwd(NULL, 0);
    json_auto_t *rules = jsonc_read(path);
    const char *folder, *longest = "";
    json_t *rule;
    json_object_foreach (rules, folder, rule) {
        size_t length = strlen(folder);
        if (here && length > strlen(longest) && strncmp(here, folder, length) == 0 &&
            (!here[length] || here[length] == '/'))
            longest = folder;
    }
    return !fields_is(rules, longest, "DO_NOT_TRUST") ||
           planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                          "%s distrusts this folder, so Gemini runs no hook here", path);
}

bool gemini_check(const struct installation *installation, struct planlatch_error *error) {
    static const struct obstacle obstacles[] = {
        {"hooksConfig", "enabled", "false"},
        {"hooksConfig", "disabled", "\"planlatch\""},
        {"hooksConfig", "disabled", "\"" HOOK_WAITING_WORDS "\""},
        {0},
    };
    json_auto_t *paths = json_pack("[s o s s]", "/etc/gemini-cli/system-defaults.json",
                                   json_sprintf("%s/%s", installation->folder, settings.name),
                                   ".gemini/settings.json", "/etc/gemini-cli/settings.json");
    return layers_check(paths, obstacles, error) &&
           check_folder_is_trusted(installation->folder, error);
}
