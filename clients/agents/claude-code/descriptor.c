#include "clients/agents/kit/descriptor.h"
#include "decision.h"
#include "hook.h"
#include "settings.h"

extern const struct agent_setup claude_setup;

// clang-format off
#define SHARED_ABILITIES \
    [ABILITY_INTERACTIVE] = "yes", \
    [ABILITY_AUTO_APPROVE_EDITS] = "`acceptEdits` mode", \
    [ABILITY_AUTOPILOT] = "`acceptEdits` and a note", \
    [ABILITY_NOTES] = "yes", \
    [ABILITY_EDIT] = "yes", \
    [ABILITY_REJECT] = "yes", \
    [ABILITY_SESSIONS] = "yes", \
    [ABILITY_PROMPT_OUTCOMES] = "every kind"

static const struct agent_usage usages[] = {
    {.title = "Claude Code", .page = "claude-code.md", .versions_tested = "2.1.358",
     .abilities = {
         SHARED_ABILITIES,
         [ABILITY_EXIT_ONLY] = "yes",
         [ABILITY_KEEP_MODE] = "`acceptEdits`, `auto`, `bypassPermissions` and `dontAsk`",
         [ABILITY_QUESTIONS] = "yes",
         [ABILITY_PERMISSIONS] = "yes",
         [ABILITY_WITHOUT_DAEMON] = ITEM_ARRIVES_LATER}},
    {.title = "Claude Code under a host", .page = "hosted.md",
     .versions_tested = "2.1.358, Agent SDK 0.3.358",
     .abilities = {
         SHARED_ABILITIES,
         [ABILITY_EXIT_ONLY] = "yes, unless hooks are disabled",
         [ABILITY_DEFER] = "with `--plan-model`",
         [ABILITY_KEEP_MODE] = "the same, unless hooks are disabled",
         [ABILITY_WITHOUT_DAEMON] = "the plan is refused. With `--ask-host`, the host is asked"}},
    {0},
};
// clang-format on

const struct agent claude_code_agent = {
    .name = CLAUDE_AGENT,
    .title = "Claude Code",
    .program = "claude",
    .folder_variable = "CLAUDE_CONFIG_DIR",
    .folder_in_home = ".claude",
    .run_hook = claude_hook_run,
    .settings = claude_settings,
    .setup = &claude_setup,
    .install_summary = "adds hooks to `settings.json`",
    .usages = usages,
};
