#include "clients/agents/kit/settings/agent_setup.h"

#define IMPORT "import { joinSession } from \"@github/copilot-sdk/extension\";\n"

static const char *const layers[] = {OWN_SETTINGS, NULL};

const struct agent_setup copilot_setup = {
    .settings_name = "settings.json",
    .jsonc_extras = JSONC_COMMENTS | JSONC_TRAILING_COMMAS | JSONC_BOM,
    /* Copilot loads no extension without this flag. Its `experimental` setting would turn on more.
     */
    .settings = {{"enabledFeatureFlags", "EXTENSIONS", NULL}},
    .files =
        {{.path = "extensions/planlatch/extension.mjs",
          .comment_sign = "// ",
          .adapter = "copilot/adapter.mjs",
          .text = IMPORT "await attach(await joinSession({}));\n"},
         /* The handler makes Copilot send the prompts, and leaves each to be answered later. */
         {.path = "extensions/planlatch-permissions/extension.mjs",
          .comment_sign = "// ",
          .adapter = "copilot/permissions.mjs",
          .text = IMPORT "const onPermissionRequest = () => ({ kind: \"no-result\" });\n"
                         "await attach(await joinSession({ onPermissionRequest }));\n",
          .is_for_permissions = true}},
    .obstacles = {{layers, "extensions", "mode", "\"disabled\""},
                  {layers, "extensions", "disabledExtensions", "\"user:planlatch\""}},
};
