#include "clients/agents/kit/descriptor.h"
#include "events.h"
#include "thread.h"

extern const struct agent_setup codex_setup;

const struct agent codex_agent = {
    .name = CODEX_AGENT,
    .title = "Codex",
    .version_tested = "0.177.3",
    .setup_note = "at its next start Codex says \"Hooks need review\"; trust them there",
    .program = "codex",
    .prompt_option = "--",
    .resume_option = "resume",
    .folder_variable = "CODEX_HOME",
    .folder_in_home = ".codex",
    .run_hook = codex_hook_run,
    .setup = &codex_setup,
};
