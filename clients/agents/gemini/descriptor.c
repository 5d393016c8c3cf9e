#include "clients/agents/kit/descriptor.h"
#include "events.h"
#include "held_call.h"

extern const struct agent_setup gemini_setup;

const struct agent gemini_agent = {
    .name = GEMINI_AGENT,
    .title = "Gemini CLI",
    .version_tested = "0.72.0",
    .setup_note = "Gemini runs hooks only in folders that you trust",
    .program = "gemini",
    .prompt_option = "--prompt-interactive=",
    .resume_option = "--resume=",
    .folder_variable = "GEMINI_CLI_HOME",
    .folder_in_variable = ".gemini",
    .folder_in_home = ".gemini",
    .run_hook = gemini_hook_run,
    .setup = &gemini_setup,
};
