#include "app_server.h"
#include "clients/agents/kit/settings/hook_settings.h"
#include "clients/base/system/program.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

static json_t *hooks_for(const struct installation *installation) {
    json_t *hooks = json_object();
    for (const char *const *event = (const char *[]){"UserPromptSubmit", "PermissionRequest", NULL};
         *event; event++)
        hook_settings_put_new(
            hooks, *event, NULL,
            hook_settings_shell_hook(installation, HOOK_BRIEF_SECONDS, NULL, NULL));
    json_t *stop = hook_settings_shell_hook(installation, HOOK_WAITING_SECONDS, NULL, NULL);
    fields_put_new(stop, "statusMessage", json_string(HOOK_WAITING_WORDS));
    hook_settings_put_new(hooks, "Stop", NULL, stop);
    return json_pack("{so}", "hooks", hooks);
}

/* Only Codex knows how its layers of settings add up, and whether its hash of a hook is trusted. */
static json_t *hooks_as_codex_sees_them(void) {
    AUTO_FREE char *reply =
        program_ask((const char *[]){"codex", "app-server", NULL},
                    "{\"id\":1,\"method\":\"initialize\",\"params\":" CODEX_INITIALIZE "}\n"
                    "{\"method\":\"initialized\"}\n"
                    "{\"id\":\"hooks\",\"method\":\"hooks/list\",\"params\":{\"cwds\":[]}}\n",
                    "\"id\":\"hooks\"");
    json_auto_t *json = reply ? json_loads(reply, 0, NULL) : NULL;
    const json_t *folders = json_object_get(json_object_get(json, "result"), "data");
    return json_incref(json_object_get(json_array_get(folders, 0), "hooks"));
}

static bool check(const struct installation *installation, struct planlatch_error *error) {
    json_auto_t *seen = hooks_as_codex_sees_them();
    if (!seen)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "'codex app-server' did not list its hooks; is codex on PATH?");
    size_t i, enabled = 0, trusted = 0;
    const json_t *hook;
    json_array_foreach (seen, i, hook) {
        if (!hook_settings_is_ours(hook, installation->agent) || !fields_is_true(hook, "enabled"))
            continue;
        enabled++;
        trusted += fields_is(hook, "trustStatus", "trusted");
    }
    json_auto_t *wanted = hooks_for(installation);
    size_t count = json_object_size(json_object_get(wanted, "hooks"));
    if (enabled < count)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "planlatch's hooks are turned off in Codex. Its /hooks command "
                              "shows which");
    return trusted >= count ||
           planlatch_fail(error, CHECK_NEXT_STEP,
                          "start Codex, and trust the hooks when it says \"Hooks need review\"");
}

const struct agent_setup codex_setup = {
    .settings_name = "hooks.json", .hooks = hooks_for, .check = check};
