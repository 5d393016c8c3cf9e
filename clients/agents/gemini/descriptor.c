#include "clients/agents/kit/descriptor.h"
#include "events.h"
#include "held_call.h"

extern const struct agent_setup gemini_setup;

// clang-format off
static const struct agent_usage usages[] = {
    {.title = "Gemini CLI", .page = "gemini.md", .versions_tested = "0.72.0",
     .abilities = {
         [ABILITY_INTERACTIVE] = "yes",
         [ABILITY_NOTES] = "yes",
         [ABILITY_EDIT] = "yes",
         [ABILITY_REJECT] = "yes",
         [ABILITY_HAND_BACK] = "yes",
         [ABILITY_QUESTIONS] = "yes",
         [ABILITY_SESSIONS] = "yes",
         [ABILITY_PROMPT_OUTCOMES] = "blocked or stopped by a hook",
         [ABILITY_WITHOUT_DAEMON] = ITS_DIALOG_ASKS}},
    {0},
};
// clang-format on

const struct agent gemini_agent = {
    .name = GEMINI_AGENT,
    .title = "Gemini CLI",
    .usages = usages,
    .setup_note = "Gemini runs hooks only in folders that you trust",
    .program = "gemini",
    .folder_variable = "GEMINI_CLI_HOME",
    .folder_in_variable = ".gemini",
    .folder_in_home = ".gemini",
    .run_hook = gemini_hook_run,
    .setup = &gemini_setup,
    .install_summary = "adds hooks to `settings.json`, and writes `policies/planlatch.toml`",
};
