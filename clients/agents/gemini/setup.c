#include "clients/agents/kit/settings/hook_settings.h"
#include "held_call.h"
#include "held_turn.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define HOOK_NAME "planlatch"
#define HOOK_NAME_FOR_REPLY "planlatch (reply in its inbox, or press Esc to go on here)"

/* Gemini shows a hook's name while it runs, so one that waits for a person has words of its own.
 * Its timeouts are in milliseconds. */
static void put(json_t *hooks, const struct installation *installation, const char *event,
                const char *matcher, const char *waiting_words) {
    json_int_t seconds = waiting_words ? HOOK_WAITING_SECONDS : HOOK_BRIEF_SECONDS;
    json_t *hook = hook_settings_shell_hook(installation, seconds * 1000, NULL, NULL);
    fields_put_new(hook, "name", json_string(waiting_words ? waiting_words : HOOK_NAME));
    if (installation->takes_replies)
        fields_put_new(hook, "env", json_pack("{ss}", GEMINI_REPLIES_VARIABLE, "1"));
    hook_settings_put_new(hooks, event, matcher, hook);
}

static json_t *hooks_for(const struct installation *installation) {
    json_t *hooks = json_object();
    put(hooks, installation, "BeforeTool", "^(" GEMINI_PLAN_TOOL "|" GEMINI_QUESTION_TOOL ")$",
        HOOK_WAITING_WORDS);
    put(hooks, installation, "BeforeAgent", NULL, NULL);
    put(hooks, installation, "AfterAgent", NULL,
        installation->takes_replies ? HOOK_NAME_FOR_REPLY : NULL);
    put(hooks, installation, "AfterTool", NULL, NULL);
    put(hooks, installation, "Notification", NULL, NULL);
    put(hooks, installation, "SessionEnd", NULL, NULL);
    return json_pack("{so}", "hooks", hooks);
}

static char *policy_for(const struct installation *installation, struct planlatch_error *error) {
    const char *folder = installation->folder;
    AUTO_FREE char *rules = approval_link_rules(folder);
    if (rules)
        return alloc_format(
            "# These allow only a link that planlatch makes once you have approved a plan.\n%s",
            rules);
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "%s is not UTF-8", folder);
    return NULL;
}

/* The longest rule that covers this folder decides. A folder with none is asked about at start. */
static bool check_folder_is_trusted(const struct installation *installation,
                                    struct planlatch_error *error) {
    AUTO_FREE char *path = alloc_format("%s/trustedFolders.json", installation->folder);
    AUTO_FREE char *here = getcwd(NULL, 0);
    json_auto_t *rules = jsonc_read(path);
    const char *folder, *longest = "";
    json_t *rule;
    json_object_foreach (rules, folder, rule) {
        size_t length = strlen(folder);
        if (here && length > strlen(longest) && strncmp(here, folder, length) == 0 &&
            (!here[length] || here[length] == '/'))
            longest = folder;
    }
    return !fields_is(rules, longest, "DO_NOT_TRUST") ||
           planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                          "%s distrusts this folder, so Gemini runs no hook here", path);
}

static const char *const layers[] = {"/etc/gemini-cli/system-defaults.json", OWN_SETTINGS,
                                     ".gemini/settings.json", "/etc/gemini-cli/settings.json",
                                     NULL};

const struct agent_setup gemini_setup = {
    .settings_name = "settings.json",
    .jsonc_extras = JSONC_COMMENTS,
    .hooks = hooks_for,
    .files = {{.path = "policies/planlatch.toml",
               .comment_sign = "# ",
               .text = "",
               .text_for = policy_for}},
    .obstacles = {{layers, "hooksConfig", "enabled", "false"},
                  {layers, "hooksConfig", "disabled", "\"" HOOK_NAME "\""},
                  {layers, "hooksConfig", "disabled", "\"" HOOK_WAITING_WORDS "\""}},
    .check = check_folder_is_trusted,
};
