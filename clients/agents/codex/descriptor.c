#include "clients/agents/kit/descriptor.h"
#include "events.h"
#include "thread.h"

extern const struct agent_setup codex_setup;

// clang-format off
static const struct agent_usage usages[] = {
    {.title = "Codex", .page = "codex.md", .versions_tested = "0.177.3",
     .abilities = {
         [ABILITY_INTERACTIVE] = "yes",
         [ABILITY_EXIT_ONLY] = "yes",
         [ABILITY_NOTES] = "yes",
         [ABILITY_EDIT] = "yes",
         [ABILITY_REJECT] = "yes",
         [ABILITY_HAND_BACK] = "yes",
         [ABILITY_QUESTIONS] = "yes",
         [ABILITY_PERMISSIONS] = "yes",
         [ABILITY_SESSIONS] = "yes",
         [ABILITY_PROMPT_OUTCOMES] = "blocked or stopped by a hook",
         [ABILITY_WITHOUT_DAEMON] = ITS_DIALOG_ASKS}},
    {0},
};
// clang-format on

const struct agent codex_agent = {
    .name = CODEX_AGENT,
    .title = "Codex",
    .usages = usages,
    .setup_note = "at its next start Codex says \"Hooks need review\"; trust them there",
    .program = "codex",
    .folder_variable = "CODEX_HOME",
    .folder_in_home = ".codex",
    .run_hook = codex_hook_run,
    .setup = &codex_setup,
    .install_summary = "adds hooks to `hooks.json`",
};
