#include "clients/agents/kit/descriptor.h"
#include "events.h"
#include "requests.h"

extern const struct agent_setup qwen_setup;

const struct agent qwen_agent = {
    .name = QWEN_AGENT,
    .title = "Qwen Code",
    .version_tested = "0.24.4",
    .program = "qwen",
    .prompt_option = "--prompt-interactive=",
    .resume_option = "--resume=",
    .folder_variable = "QWEN_HOME",
    .folder_in_home = ".qwen",
    .run_hook = qwen_hook_run,
    .setup = &qwen_setup,
};
