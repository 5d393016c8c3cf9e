#include "clients/agents/kit/descriptor.h"
#include "clients/agents/kit/extension/run.h"

extern const struct agent_setup copilot_setup;

const struct agent copilot_agent = {
    .name = "copilot",
    .title = "Copilot CLI",
    .program = "copilot",
    .prompt_option = "--interactive=",
    .resume_option = "--resume=",
    .folder_variable = "COPILOT_HOME",
    .folder_in_home = ".copilot",
    .run_hook = extension_run,
    .setup = &copilot_setup,
    .version_tested = "1.0.102",
};
