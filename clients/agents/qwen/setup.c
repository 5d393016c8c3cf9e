#include "clients/agents/kit/settings/hook_settings.h"
#include "proto/support/alloc.h"
#include "requests.h"

#define FILES "/" DUAL_OUTPUT_FOLDER "/${" DUAL_OUTPUT_VARIABLE "}"

static json_t *hooks_for(const struct installation *installation) {
    /* SessionStart only starts the session's process, which opens the files before the first
     * prompt. */
    static const char *const events[][2] = {{"SessionStart"},
                                            {"UserPromptSubmit"},
                                            {"PostToolUse", "^" QWEN_PLAN_TOOL "$"},
                                            {"Notification"},
                                            {"Stop"},
                                            {"StopFailure"},
                                            {"SessionEnd"}};
    /* Qwen goes on writing its conversations once planlatch is uninstalled. */
    AUTO_FREE char *folder = alloc_format("%s/" DUAL_OUTPUT_FOLDER, installation->folder);
    json_t *hooks = json_object();
    for (size_t i = 0; i < COUNT_OF(events); i++)
        hook_settings_put_new(
            hooks, events[i][0], events[i][1],
            hook_settings_shell_hook(installation, HOOK_BRIEF_SECONDS, folder, DUAL_OUTPUT_FILES));
    return json_pack("{so}", "hooks", hooks);
}

static const char *const layers[] = {"/etc/qwen-code/system-defaults.json", OWN_SETTINGS,
                                     ".qwen/settings.json", "/etc/qwen-code/settings.json", NULL};

const struct agent_setup qwen_setup = {
    .settings_name = "settings.json",
    .jsonc_extras = JSONC_COMMENTS | JSONC_BOM,
    .hooks = hooks_for,
    .settings = {{"dualOutput", "jsonFile", FILES DUAL_OUTPUT_EVENTS},
                 {"dualOutput", "inputFile", FILES DUAL_OUTPUT_COMMANDS}},
    /* The README makes the folder, without which Qwen silently writes no events. */
    .files =
        {{.path = DUAL_OUTPUT_FOLDER "/README",
          .comment_sign = "",
          .text =
              "Qwen Code talks with planlatch through files here. Keep this folder private.\n"}},
    .obstacles = {{layers, NULL, "disableAllHooks", "true"}},
};
