#include "clients/agents/kit/descriptor.h"
#include "events.h"
#include "requests.h"

extern const struct agent_setup qwen_setup;

// clang-format off
static const struct agent_usage usages[] = {
    {.title = "Qwen Code", .page = "qwen.md", .versions_tested = "0.24.4",
     .abilities = {
         [ABILITY_INTERACTIVE] = "yes",
         [ABILITY_NOTES] = "yes",
         [ABILITY_EDIT] = "yes",
         [ABILITY_REJECT] = "yes",
         [ABILITY_QUESTIONS] = "yes",
         [ABILITY_PERMISSIONS] = "yes",
         [ABILITY_SESSIONS] = "yes",
         [ABILITY_WITHOUT_DAEMON] = ITEM_ARRIVES_LATER}},
    {0},
};
// clang-format on

const struct agent qwen_agent = {
    .name = QWEN_AGENT,
    .title = "Qwen Code",
    .usages = usages,
    .program = "qwen",
    .folder_variable = "QWEN_HOME",
    .folder_in_home = ".qwen",
    .run_hook = qwen_hook_run,
    .setup = &qwen_setup,
    .install_summary = "adds hooks and `dualOutput` to `settings.json`, and makes `planlatch/`",
};
