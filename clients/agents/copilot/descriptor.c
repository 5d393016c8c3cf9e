#include "clients/agents/kit/descriptor.h"
#include "clients/agents/kit/extension/run.h"

extern const struct agent_setup copilot_setup;

// clang-format off
static const struct agent_usage usages[] = {
    {.title = "Copilot CLI and SDK", .page = "copilot.md", .versions_tested = "1.0.102, SDK 1.0.15",
     .abilities = {
         [ABILITY_INTERACTIVE] = "yes",
         [ABILITY_AUTO_APPROVE_EDITS] = "file writes in the project",
         [ABILITY_AUTOPILOT] = "autopilot mode with Allow All; SDK programs opt in",
         [ABILITY_AUTOPILOT_FLEET] = "when the model offers it",
         [ABILITY_EXIT_ONLY] = "the model is told to wait",
         [ABILITY_DEFER] = "with a `planModel`",
         [ABILITY_NOTES] = "yes",
         [ABILITY_EDIT] = "yes",
         [ABILITY_REJECT] = "yes",
         [ABILITY_KEEP_MODE] = "`autopilot`; permissions are always kept",
         [ABILITY_QUESTIONS] = "yes",
         [ABILITY_PERMISSIONS] = "in the CLI, after `setup --permissions`",
         [ABILITY_SESSIONS] = "yes",
         [ABILITY_PROMPT_OUTCOMES] = "blocked by a hook",
         [ABILITY_WITHOUT_DAEMON] = "its own dialog or handler asks, and the item arrives when the daemon is back. With neither, a plan is rejected"}},
    {0},
};
// clang-format on

const struct agent copilot_agent = {
    .name = "copilot",
    .title = "Copilot CLI",
    .program = "copilot",
    .folder_variable = "COPILOT_HOME",
    .folder_in_home = ".copilot",
    .run_hook = extension_run,
    .setup = &copilot_setup,
    .install_summary =
        "turns on extensions in `settings.json`, and writes `extensions/planlatch/extension.mjs`",
    .usages = usages,
};
