#include "clients/agents/kit/descriptor.h"
#include "decision.h"
#include "hook.h"
#include "settings.h"

extern const struct agent_setup claude_setup;

const struct agent claude_code_agent = {
    .name = CLAUDE_AGENT,
    .title = "Claude Code",
    .program = "claude",
    .prompt_option = "--",
    .resume_option = "--resume=",
    .takes_prompt_for_subcommand = true,
    .folder_variable = "CLAUDE_CONFIG_DIR",
    .folder_in_home = ".claude",
    .run_hook = claude_hook_run,
    .settings = claude_settings,
    .setup = &claude_setup,
    .version_tested = "2.1.358",
};
