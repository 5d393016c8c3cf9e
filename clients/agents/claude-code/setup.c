#include "clients/agents/kit/settings/agent_setup.h"
#include "proto/support/alloc.h"
#include "settings.h"

#include <string.h>

#define MOD "skills/planlatch/"
#define MOD_COMMAND "const COMMAND = "

#define MANAGED                                                                                    \
    "/etc/claude-code/managed-settings.json", "/etc/claude-code/managed-settings.d/*.json"

static const char *const managed[] = {MANAGED, NULL};
static const char *const layers[] = {OWN_SETTINGS, ".claude/settings.json",
                                     ".claude/settings.local.json", MANAGED, NULL};

static const unsigned char mod_bytes[] = {
#include "mod_bytes.inc"
};

/* A mod can import nothing from outside its folder. So it is copied, with planlatch's path. */
static char *mod_for(const struct installation *installation, struct planlatch_error *error) {
    const char *mod = (const char *)mod_bytes, *line = strstr(mod, MOD_COMMAND);
    json_auto_t *command = claude_hook_arguments(installation->socket);
    if (!line || json_array_insert_new(command, 0, json_string(installation->program)) < 0) {
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot put the path %s into the mod",
                       installation->program);
        return NULL;
    }
    AUTO_FREE char *words = alloc_check(json_dumps(command, 0));
    return alloc_format("%.*s" MOD_COMMAND "%s;%s", (int)(line - mod), mod, words,
                        line + strcspn(line, "\n"));
}

#define JSON_FILE(name, members)                                                                   \
    {                                                                                              \
        .path = MOD name, .comment_sign = "{ \"description\": \"", .comment_end = "\",",           \
        .text = "  " members " }\n"                                                                \
    }

const struct agent_setup claude_setup = {
    .settings_name = "settings.json",
    .jsonc_extras = JSONC_BOM,
    .hooks = claude_settings,
    .files = {{.path = MOD "hooks/mod.mjs", .comment_sign = "// ", .text_for = mod_for, .text = ""},
              JSON_FILE("hooks/hooks.json", "\"modules\": [\"./mod.mjs\"]"),
              JSON_FILE(".claude-plugin/plugin.json", "\"name\": \"planlatch\"")},
    .obstacles = {{layers, NULL, "disableAllHooks", "true"},
                  {managed, NULL, "allowManagedHooksOnly", "true"}},
};
