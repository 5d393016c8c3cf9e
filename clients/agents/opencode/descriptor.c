#include "clients/agents/kit/descriptor.h"
#include "clients/agents/kit/extension/run.h"

#include <stdlib.h>
#include <string.h>

#define FLAG "OPENCODE_EXPERIMENTAL_PLAN_MODE"
#define PLANS_NEED_FLAG                                                                            \
    "plans arrive only if OpenCode starts with " FLAG "=1. Questions, permission prompts and "     \
    "sessions need nothing"

static bool is_on(const char *variable) {
    const char *value = getenv(variable);
    return value && (strcmp(value, "1") == 0 || strcasecmp(value, "true") == 0);
}

static bool check(const struct installation *installation, struct planlatch_error *error) {
    (void)installation;
    if (is_on("OPENCODE_PURE"))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "OPENCODE_PURE is set, so OpenCode loads no plugin");
    return true;
}

static const char *shortfall(void) {
    return is_on(getenv(FLAG) ? FLAG : "OPENCODE_EXPERIMENTAL") ? NULL : PLANS_NEED_FLAG;
}

static const struct agent_setup setup = {
    .files = {{.path = "plugins/planlatch.js",
               .comment_sign = "// ",
               .adapter = "opencode/adapter.mjs",
               .text = "export const Planlatch = attach;\n"}},
    .check = check,
    .shortfall = shortfall,
};

const struct agent opencode_agent = {
    .name = "opencode",
    .title = "OpenCode",
    .version_tested = "1.19.5",
    .setup_note = PLANS_NEED_FLAG ". With any plugin, its next start downloads a package; offline "
                                  "that takes over a minute",
    .program = "opencode",
    .prompt_option = "--prompt=",
    .resume_option = "--session=",
    .drops_prompt_on_resume = true,
    .folder_variable = "XDG_CONFIG_HOME",
    .folder_in_variable = "opencode",
    .folder_in_home = ".config/opencode",
    .run_hook = extension_run,
    .setup = &setup,
};
